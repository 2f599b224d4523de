"""A user's own algorithm, and the two examples."""

import json

import pytest
from conftest import ROOT, clone, edit, files_in, flappylab, run, sets, stages_run

from flappylab import load_run, train

TRAINER = """from helpers.rule import threshold

def train(make_env: KnownOnlyToATypeChecker, seed, games=3, fails=None):
    if seed == fails:
        return {}["lost"]
    env = make_env()
    for _ in range(games):
        env.reset()
        while not env.step(0)[2]:
            pass
    return lambda seen: seen[:, 0] > threshold(seen)
"""
RULE = "def threshold(seen):\n    return seen[:, 3] + 60\n"
HELPER = """from pathlib import Path
calls = []

def extra():
    calls.append(1)
    return len(calls) + int(Path(__file__).with_name("data.txt").read_text())
"""
MINE = """tabular:
  q_mild: {seeds: 1, episodes: 10}
custom:
  mine: {trainer: "my code.py:train", env: flappylab/Classic-v0, seeds: 2, baseline: q_mild}
  swept:
    {trainer: examples/sarsa.py:train, env: flappylab/Classic-v0, options: {episodes: [3, 9]}}
"""


def with_trainer(folder):
    (folder / "my code.py").write_text(TRAINER)
    (folder / "helpers").mkdir()
    (folder / "helpers/rule.py").write_text(RULE)
    return folder


def test_a_trainer_is_logged_and_compared_and_an_edit_trains_it_alone(tmp_path):
    folder = with_trainer(clone(tmp_path, MINE))
    run(folder, "dvc repro custom tabular")
    mine = load_run(folder / "results/runs/mine")
    assert mine.episodes.frames.tolist() == [32] * 6  # a bird that never flaps falls for 31 steps
    assert mine.scores.pipes.min() > 0
    flappylab("report", "records", cwd=folder)
    assert (
        "Using “mine” in place of “q_mild”"
        in (folder / "results/variants/mine/summary.md").read_text()
    )
    assert (
        "options.episodes from 3 to 9" in (folder / "results/variants/swept/summary.md").read_text()
    )
    assert "FILE.py:FUNCTION" in flappylab("evaluate", "mine", cwd=folder, ok=False).stderr

    edit(folder / "helpers/rule.py", "60", "65")
    assert json.loads(flappylab("status", "--json", cwd=folder).stdout)["train"] == ["mine"]
    trained = {
        stage for stage in stages_run(folder, "dvc repro custom tabular") if "trainer" not in stage
    }
    assert trained == {"custom@mine"}
    assert not load_run(mine.folder).scores.equals(mine.scores)


def test_an_exception_shows_its_traceback_and_loses_no_other_seed(project):
    keys = "trainer: my code.py:train, env: flappylab/Classic-v0, seeds: 3, options: {fails: 1}"
    edit(with_trainer(project) / "params.yaml", "custom: {}", f"custom: {{mine: {{{keys}}}}}")
    first = run(project, "flappylab train mine", ok=False)
    assert 'my code.py", line 5, in train\n    return {}["lost"]' in first
    assert "src/flappylab" not in first
    assert "reuses 2 seeds" in run(project, "flappylab train mine", ok=False)
    assert "unexpected keyword argument 'alpha'" in run(
        project, "flappylab train mine --set options.alpha=1", ok=False
    )


def test_a_seed_sees_no_other_seeds_state_and_fresh_seeds_replace_stored_ones(project):
    (project / "mine.py").write_text(
        TRAINER.replace("range(games)", "range(games + extra())") + "from helper import extra\n"
    )
    (project / "helper.py").write_text(HELPER)
    keys = "trainer: mine.py:train, env: flappylab/Classic-v0, seeds: 2"
    edit(with_trainer(project) / "params.yaml", "custom: {}", f"custom: {{mine: {{{keys}}}}}")

    def episodes(out, overrides=None, **options):
        trained = train(
            "mine",
            overrides,
            params=project / "params.yaml",
            out=project / out,
            workers=1,
            **options,
        )
        return [seed.episodes for point in trained.outlines for seed in point.seeds]

    (project / "data.txt").write_text("1")
    assert episodes("a") == [5, 5]
    (project / "data.txt").write_text("2")
    assert episodes("a", fresh=True) == episodes("b") == [6, 6]
    assert episodes("c", {"options.games": [4, 5]}) == [7, 7, 8, 8]
    assert episodes("c", {"options.games": 4}) == [7, 7]
    (project / "data.txt").write_text("9")  # so only a reused seed has 7 episodes
    assert episodes("d", {"options.games": [4, 1]}) == [7, 7, 11, 11]


def test_the_sarsa_example_learns_and_repeats(project):
    for out, extra in (("a", ()), ("b", ("--fresh",))):
        flappylab(
            "train",
            "sarsa",
            *sets("seeds=1", "options.episodes=3000"),
            "--out",
            out,
            *extra,
            cwd=project,
        )
    assert files_in(project / "a") == files_in(project / "b")
    assert load_run(project / "a").scores.score[0] > 1  # untrained, it passes no pipe


def test_the_ppo_example_runs(project):
    pytest.importorskip("stable_baselines3")
    flappylab("train", "ppo", *sets("seeds=1", "options.steps=16384"), cwd=project)
    episodes = load_run(project / "results/runs/ppo").episodes
    assert 16384 - 64 * 100 < (episodes.frames - 1).sum() <= 16384


@pytest.mark.parametrize("name", ["sarsa.py", "ppo.py"])
def test_an_example_fits_a_screen_or_two(name):
    assert len((ROOT / "examples" / name).read_text().splitlines()) < 60
