"""The functions of `import flappylab`, as a script or a notebook calls them."""

import inspect
import json
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from conftest import ROOT
from conftest import flappylab as command
from matplotlib.figure import Figure
from PIL import Image

import flappylab
from flappylab.errors import FlappyError

SCRIPT = """import flappylab
run = flappylab.train("gym_dqn", {"seeds": 1, "steps": 5120, "hidden": (4,), "evaluation.games": 2})
print(run.settings.hidden, flappylab.evaluate(run).episodes)
"""


def never_flap(observations):
    return np.zeros(len(observations), int)


def test_each_signature_can_be_read_though_its_types_are_not_imported():
    returned = {
        name: inspect.signature(getattr(flappylab, name)).return_annotation
        for name in flappylab.__all__
    }
    assert returned["certify"] == "Certificate"


def test_the_methods_of_what_they_return_have_signatures_too():
    run = flappylab.load_run(ROOT / "results/runs/q_best")
    result = flappylab.evaluate(never_flap, "flappylab/Gym-v0", episodes=1, use_lidar=False)
    assert inspect.signature(run.table).return_annotation == "pd.DataFrame"
    assert inspect.signature(type(result).games.fget).return_annotation == "pd.DataFrame"


def test_a_script_needs_no_main_guard_and_hears_nothing_from_tensorflow(project):
    (project / "script.py").write_text(SCRIPT)
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=project, capture_output=True, text=True, check=True
    )
    assert done.stdout == "[4] 2\n"
    ours = ("gym_dqn: ", "fingerprints: ", "Training on the")
    assert all(
        line.startswith(ours)
        for line in done.stderr.replace("\r", "\n").split("\n")
        if line.strip()
    )


def test_a_variant_and_a_sweep_are_compared_with_the_published_run(project):
    small = {"seeds": np.int64(5), "frames": 200_000}
    params = project / "params.yaml"
    run = flappylab.train("q_harsh", small, params=params)
    assert run.scores.seed.tolist() == list(range(5))
    assert run.episodes.groupby("seed").frames.sum().tolist() == [200_000] * 5
    comparison = flappylab.compare("q_harsh", params=params, out=project / "out")
    baseline, variant = comparison.table.to_dict("records")
    assert (baseline["Seeds"], round(baseline["Median"])) == (40, 363)
    assert (variant["P"], variant["Median"]) == (0, run.scores.score.median())
    assert comparison.sentences[0].startswith(
        "Changing frames from 72,000,000 to 200,000 takes the"
    )
    assert comparison.sentences[0].endswith(
        "the seeds, 5 and 40, are enough to tell that it is worse."
    )
    assert isinstance(comparison.figure, Figure)
    assert (project / "out/curves.csv").read_text().startswith("run,frames,score,lowest,highest\n")

    sweep = flappylab.train("q_harsh", small | {"grid": [5, 10]}, params=params)
    first = sweep.episodes.query("point == 0").groupby("seed").pipes.sum()
    assert first.tolist() == run.episodes.groupby("seed").score.sum().tolist()
    assert flappylab.compare(sweep, run, params=params).table.Run.tolist()[1:] == [
        "grid 5",
        "grid 10",
    ]


def test_any_function_is_evaluated_and_watched(tmp_path):
    result = flappylab.evaluate(never_flap, "flappylab/Gym-v0", episodes=3, use_lidar=False)
    assert (result.pipes, result.crashes, result.games.frames.tolist()) == (0, 3, [32] * 3)
    flappylab.watch(never_flap, "flappylab/Classic-v0", gif=tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 32
    (tmp_path / "mine.py").write_text("def act(seen):\n    return seen[:, 9] > 0.4\n")
    options = ("--env", "flappylab/Gym-v0", "--env-option", "use_lidar=false", "--json")
    printed = json.loads(command("evaluate", "mine.py:act", *options, cwd=tmp_path).stdout)
    assert (
        printed
        == flappylab.evaluate(
            lambda seen: seen[:, 9] > 0.4, "flappylab/Gym-v0", use_lidar=False
        ).as_json()
    )


@pytest.mark.parametrize(
    ("policy", "options", "message"),
    [
        (never_flap, {}, "needs an environment"),
        (lambda seen: 0, {"env": "flappylab/Classic-v0"}, "returns 100 actions"),
        ("gym_best", {"use_lidar": True}, "needs the observations"),
        ("gym_best", {"env": "flappylab/Classic-v0"}, "plays flappylab/Gym-v0"),
        ("gym_best", {"episodes": 0}, "episodes: 0 is out of range"),
        ("limits", {}, "is a sweep"),
    ],
)
def test_a_policy_that_does_not_fit_is_named(policy, options, message):
    with pytest.raises(FlappyError, match=message):
        flappylab.evaluate(policy, params=ROOT / "params.yaml", **options)


def test_a_function_with_a_history_gets_what_gymnasiums_frame_stack_gives():
    seen = []

    def noting(stacks):
        seen.append(stacks[0])
        return [0]

    flappylab.evaluate(noting, "flappylab/Classic-v0", history=3, gap_tops=[100] * 4)
    env = gymnasium.wrappers.FrameStackObservation(
        gymnasium.make("flappylab/Classic-v0", gap_tops=[100] * 4), 3
    )
    assert np.array_equal(seen[:5], [env.reset()[0], *(env.step(0)[0] for _ in range(4))])


def test_the_notebook_runs(project):
    import nbformat
    from nbclient import NotebookClient

    notebook = nbformat.read(ROOT / "examples/variant.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": project / "examples"}}).execute()
    shown = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", ())]
    assert any("image/png" in data for data in shown)
    assert any("image/gif" in data.get("text/html", "") for data in shown)
