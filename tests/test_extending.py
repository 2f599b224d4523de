"""The two recipes of docs/architecture.md, tried in a copy of the source."""

import re

from conftest import ROOT, clone, edit, run

FAMILY = '''
from flappylab.agents.agent import Round
from flappylab.agents.evaluation import evaluate
from flappylab.agents.family import Family
from flappylab.agents.function_policy import FunctionPolicy
from flappylab.game.definitions import Setup
from flappylab.game.episodes import tally
from flappylab.game.streams import Purpose
from flappylab.settings.common import Evaluation, Settings, Watching

TEST = Evaluation(games=5, max_score=10, epsilon=0)


class Search(Settings):
    family, defaults = "search", {"seeds": 2, "tries": 9}
    watching = property(lambda self: Watching(TEST))
    tries: int

    def plain_setup(self):
        return Setup("state")


class SearchAgent:
    """It tries heights at which to flap, and keeps the best."""

    device, parts, steps = None, {}, 0
    progress = property(lambda self: len(self.tried) / self.settings.tries)
    policy = property(lambda self: self.flapping_at(max(self.tried)[1]))

    def __init__(self, settings, seed):
        self.settings, self.seed, self.tried = settings, seed, []

    def flapping_at(self, depth):
        return FunctionPolicy(lambda seen: seen[:, 0] > seen[:, 3] + depth, self.settings.setup)

    def play_round(self):
        depth = 10 * len(self.tried)
        games = evaluate(self.flapping_at(depth), TEST, self.seed, Purpose.PIPES)
        self.tried.append((tally(games).score, depth))
        return Round(games)

    def files(self):
        return {"depth.txt": str(max(self.tried)[1]).encode()}


class SearchFamily(Family):
    settings = Search
    make_agent = lambda self, settings, inputs, seed, threads=1: SearchAgent(settings, seed)
    miniatures = lambda self, settings: [settings.changed(forgiving=True, tries=2)]
    seconds = lambda self, settings: 1
'''


def test_a_family_is_a_folder_and_a_line_and_a_figure_is_a_function_and_a_line(tmp_path):
    folder = clone(tmp_path, "custom:\n  mine: {family: search}\n")
    source = folder / "src/flappylab"
    (source / "agents/search").mkdir()
    (source / "agents/search/__init__.py").write_text(FAMILY)
    edit(source / "agents/families.py", "pqn, tabular\n", "pqn, search, tabular\n")
    edit(source / "agents/families.py", "    pqn.", "    search.SearchFamily(),\n    pqn.")
    (figure,) = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.S
    )
    with (source / "reporting/figures/common.py").open("a") as file:
        file.write(figure)
    edit(folder / "experiments/records/study.yaml", "figures:\n", "figures:\n  spread:\n")
    edit(folder / "experiments/records/study.yaml", "experiments: [", "experiments: [mine, ")

    run(folder, "dvc repro custom")
    assert 50 <= int((folder / "results/runs/mine/seed_01/depth.txt").read_text()) <= 80
    assert "mine: same" in run(folder, "sh scripts/stage __main__ verify")
    run(folder, "sh scripts/stage __main__ report records")
    assert (folder / "results/records/spread.png").exists()
    assert (folder / "results/variants/mine/curves.png").exists()
