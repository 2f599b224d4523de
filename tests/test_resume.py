"""Checkpoints: a resumed run equals one that was never stopped."""

import errno
import io
import json
import os
import signal
import sys
import zipfile

import h5py
import numpy as np
import pytest
from conftest import clone, files_in, run, session_of, sets, settings_of, start, wait_for

import flappylab
from flappylab.errors import FlappyError
from flappylab.runs.logs import parse_columns
from flappylab.training.archives import read_archive, write_archive
from flappylab.training.context import Context
from flappylab.training.job import Job
from flappylab.training.seed import train_seed
from flappylab.training.session import Session
from flappylab.training.store import Shelf

SHORT = ("seeds=1", "hidden=[8]", "evaluation.games=3", "evaluation.max_score=5", "checks.games=2")
DQN = (*SHORT, "warm_up=40", "replay=120", "batch=4", "update_every=4", "checks.every=100")
GYM = (*DQN, "games=2", "target_sync=7")
MINIATURES = {
    "pixels": ("dqn", *DQN, "target_sync=7"),
    "package": ("gym_dqn", *GYM, "engine=package"),
    "tutorial": ("gym_tutorial", *SHORT, "games=2", "log_block=2", "checks.every=100"),
    "pqn": ("gym_lidar_best", *SHORT, "games=2", "rollout=5", "minibatches=2", "steps=10"),
}
KILLED = """pixels:
  tiny:
    {seeds: 1, first_seed: 2, steps: 300, warm_up: 40, replay: 120, batch: 4, hidden: [8],
     policy_in_git: false, evaluation: {games: 2}, checks: {every: 100, games: 2}}
"""


def outcome(files):
    weights = []
    with zipfile.ZipFile(io.BytesIO(files["policy.keras"])) as archive:
        h5py.File(io.BytesIO(archive.read("model.weights.h5"))).visititems(
            lambda _, item: (
                weights.append(item[()].tobytes()) if isinstance(item, h5py.Dataset) else None
            )
        )
    return weights, {name: data for name, data in files.items() if name.endswith(".csv")}


def train(store, steps, *changes, fresh=False, learning=1.0):
    settings = settings_of("gym_dqn", *GYM, f"steps={steps}", *changes)
    job = Job(settings, fingerprint={"learning": [learning]}, fresh=fresh)
    return outcome(train_seed(job, Context(store)))


@pytest.fixture
def rounds(monkeypatch):
    """The step at which each round begins."""
    begun, advance = [], Session.advance

    def counted(session):
        begun.append(session.agent.steps)
        return advance(session)

    monkeypatch.setattr(Session, "advance", counted)
    return begun


@pytest.mark.parametrize("kind", MINIATURES)
def test_a_restored_session_goes_on_as_the_original(kind, tmp_path):
    original, restored = session_of(*MINIATURES[kind]), session_of(*MINIATURES[kind])
    while original.agent.steps < 150:
        original.advance()
    write_archive(tmp_path / "checkpoint", original.snapshot())
    restored.restore(read_archive(tmp_path / "checkpoint"))
    for session in (original, restored):
        while session.agent.steps < 300:
            session.advance()
    assert len(original.snapshot()["episodes"]["episodes"]) > 2
    assert restored.finish() == original.finish()
    np.testing.assert_equal(restored.snapshot(), original.snapshot())


def test_the_tutorial_stops_at_its_episodes_and_keeps_the_weights_after_its_best():
    session, played, weights = session_of(*MINIATURES["tutorial"], "episodes=21"), [], []
    while not session.is_done:
        for episode in session.advance().episodes:
            played.append(episode["reward"])
            weights.append(session.agent.learner.network.get_weights()[0])
    blocks = parse_columns(session.finish()["blocks.csv"])
    assert len(played) in (21, 22)
    assert blocks["mean_reward"][:10] == pytest.approx(np.reshape(played[:20], (10, 2)).mean(1))
    assert blocks["best_reward"].max() == pytest.approx(max(played))
    assert np.array_equal(
        session.agent.learner.network.get_weights()[0], weights[np.argmax(played)]
    )


def test_only_a_longer_run_of_the_same_settings_and_code_continues(tmp_path, rounds):
    def first_step(*arguments, **options):
        rounds.clear()
        return train(tmp_path, *arguments, **options), rounds[:1]

    assert first_step(200)[1] == [0]
    continued, begun = first_step(400, learning=1.000001)  # as another CPU rounds it
    assert begun == [200]
    assert first_step(100)[1] == [0]
    assert first_step(400, "discount=0.5")[1] == [0]
    assert first_step(400, learning=1.01)[1] == [0]
    assert first_step(200, fresh=True)[1] == [0]
    assert first_step(400) == (continued, [])
    assert first_step(400, fresh=True) == (continued, [0])


def test_a_continued_seed_reports_its_share_of_the_steps_that_were_left(tmp_path, monkeypatch):
    train(tmp_path, 200)
    reports = []
    monkeypatch.setattr(Context, "report", lambda _, *report: reports.append(report))
    train(tmp_path, 208)  # four more rounds of two games
    shares = [share for share, status in reports if not isinstance(status, str)]
    assert shares == pytest.approx([0.25, 0.5, 0.75, 1])


def test_the_full_run_continues_the_checkpoints_of_the_articles():
    assert len({Job(settings_of(name)).origin.training_key for name in ("dqn", "dqn_full")}) == 1


def test_a_damaged_checkpoint_is_named_and_the_one_before_is_used(tmp_path, rounds, capsys):
    train(tmp_path, 100)
    train(tmp_path, 200)
    (newest,) = tmp_path.glob("*/*/checkpoint-200.zip")
    data = bytearray(newest.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 300] = b"\xff" * 300
    newest.write_bytes(data)
    rounds.clear()
    resumed = train(tmp_path, 300)
    assert rounds[0] == 100
    assert "checkpoint-200.zip is damaged" in capsys.readouterr().err
    assert resumed == train(tmp_path, 300, fresh=True)


def test_a_full_disk_is_named_and_costs_no_checkpoint(tmp_path, monkeypatch):
    def run_out_of_room(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    shelf = Shelf(tmp_path, Job(settings_of("dqn")).origin)
    shelf.save_checkpoint(0, 1, {"part": {"x": np.arange(3)}}, {})
    monkeypatch.setattr(np.lib.format, "write_array", run_out_of_room)
    message = r"No space left on device\. Earlier checkpoints are intact"
    with pytest.raises(FlappyError, match=message), shelf.held(0):
        shelf.save_checkpoint(0, 2, {"part": {"x": np.arange(4)}}, {})
    assert shelf.latest_checkpoint(0)["part"]["x"].tolist() == [0, 1, 2]


def test_a_fresh_start_that_was_stopped_resumes_when_it_is_repeated(project):
    options = sets("seeds=1", "steps=1024e6", "hidden=[4]", "replay=1000")
    env, told = {"FLAPPYLAB_CHECKPOINT_SECONDS": "0"}, []
    for _ in range(2):
        before = set(project.glob(".flappylab/*/*/checkpoint-*"))
        with start("train", "gym_dqn", *options, "--fresh", cwd=project, env=env) as process:
            wait_for(
                lambda before=before: set(project.glob(".flappylab/*/*/checkpoint-*")) - before
            )
            process.terminate()
            told.append("has checkpoints of seed 0" in process.communicate()[1])
    assert told == [False, True]


def test_a_run_killed_while_it_writes_a_checkpoint_ends_as_an_unbroken_one(tmp_path):
    folder = clone(tmp_path / "project", KILLED)
    dvc, env = [sys.executable, "-m", "dvc"], {"FLAPPYLAB_CHECKPOINT_SECONDS": "0"}
    with start("repro", "pixels", cwd=folder, env=env, program=dvc) as process:
        wait_for(lambda: list(folder.glob(".flappylab/*/*/.partial-*-checkpoint-1??.zip")))
        os.killpg(process.pid, signal.SIGKILL)
    assert not list(folder.glob(".flappylab/*/*/finished-*"))
    output = run(folder, "dvc repro pixels")
    assert "Seed 2 continues from step" in output
    assert "Training on the CPU, with sparse kernels" in output
    seed = folder / "results/runs/tiny/seed_02"
    settings = flappylab.load_run(seed.parent).settings
    unbroken = train_seed(Job(settings, 2), Context(tmp_path / "other"))
    assert outcome(files_in(seed)) == outcome(unbroken)
    assert "policy.keras" not in run(folder, "git status --porcelain --untracked-files")
    evaluated = flappylab.evaluate(seed)
    assert json.loads((seed / "final.json").read_text()).items() <= evaluated.as_json().items()
    assert evaluated.policy_seed == 2
    (seed / "policy.keras").write_bytes(unbroken["policy.keras"] + b" ")
    with pytest.raises(FlappyError, match="not this run's policy"):
        flappylab.evaluate(seed)
