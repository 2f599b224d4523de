"""Checkpoints: a resumed run equals one that was never stopped."""

import errno
import io
import json
import os
import shutil
import signal
import sys
import zipfile
from pathlib import Path

import h5py
import numpy as np
import pytest
from conftest import ROOT, clone, files_in, run, settings_of, start, wait_for

from flappylab.errors import FlappyError
from flappylab.game.course import RANDOM_COURSE
from flappylab.runs.evaluate import evaluate_seed
from flappylab.runs.folder import open_seed
from flappylab.runs.job import Job
from flappylab.runs.neural_seed import store_key, train_neural
from flappylab.runs.session import Session
from flappylab.runs.store import Store, open_store

SHORT = ("seeds=1", "hidden=[8]", "evaluation.games=3", "evaluation.max_score=5", "checks.games=2")
DQN = (*SHORT, "warm_up=40", "replay=120", "batch=4", "update_every=4", "checks.every=100")
GYM = (*DQN, "games=2", "target_sync=7")
MINIATURES = {
    "pixels": ("dqn", *DQN, "target_sync=7"),
    "package": ("gym_dqn", *GYM, "engine=package"),
    "pqn": ("gym_lidar_best", *SHORT, "games=2", "rollout=5", "minibatches=2", "steps=10"),
}
KILLED = """tabular: {}
pixels:
  tiny:
    {seeds: 1, first_seed: 2, steps: 300, warm_up: 40, replay: 120, batch: 4, hidden: [8],
     policy_in_git: false, evaluation: {games: 2}, checks: {every: 100, games: 2}}
gym: {}
pqn: {}
tabular_slow: {}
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


def train(store, steps, *changes, fresh=False):
    settings = settings_of("gym_dqn", *GYM, f"steps={steps}", *changes)
    return outcome(train_neural(Job(settings, RANDOM_COURSE, 0, fresh, store=store), settings))


@pytest.fixture
def rounds(monkeypatch):
    """The step at which each round of the real run, not of its fingerprint, begins."""
    begun, advance = [], Session.advance

    def counted(session):
        if session.settings.batch == 4:
            begun.append(session.agent.steps)
        advance(session)

    monkeypatch.setattr(Session, "advance", counted)
    return begun


@pytest.mark.parametrize("kind", MINIATURES)
def test_a_restored_session_goes_on_as_the_original(kind, tmp_path):
    settings, store = settings_of(*MINIATURES[kind]), Store(tmp_path)
    original, restored = Session(settings, RANDOM_COURSE, 0), Session(settings, RANDOM_COURSE, 0)
    while original.agent.steps < 150:
        original.advance()
    store.save_checkpoint(150, original.snapshot())
    restored.restore(store.latest_checkpoint(150))
    for session in (original, restored):
        while session.agent.steps < 300:
            session.advance()
    assert len(original.episodes) > 2
    assert restored.logs() == original.logs()
    weights = zip(restored.network.get_weights(), original.network.get_weights(), strict=True)
    assert all(np.array_equal(*pair) for pair in weights)


def test_only_a_longer_run_of_the_same_settings_continues(tmp_path, rounds):
    def first_step(*arguments, **options):
        rounds.clear()
        return train(tmp_path, *arguments, **options), rounds[:1]

    assert first_step(200)[1] == [0]
    continued, begun = first_step(400)
    assert begun == [200]
    assert first_step(400) == (continued, [])
    assert first_step(100)[1] == [0]
    assert first_step(400, "discount=0.5")[1] == [0]
    assert first_step(200, fresh=True)[1] == [0]
    assert first_step(400) == (continued, [])
    assert first_step(400, fresh=True) == (continued, [0])


def test_later_seeds_alone_continue_the_checkpoints_of_the_whole_run():
    keys = {store_key(settings_of(name), RANDOM_COURSE) for name in ("dqn", "dqn_continued")}
    assert len(keys) == 1


def test_a_damaged_checkpoint_is_named_and_the_one_before_is_used(tmp_path, rounds, capsys):
    train(tmp_path, 100)
    train(tmp_path, 200)
    (newest,) = tmp_path.glob("*/*/checkpoint-200.npz")
    data = bytearray(newest.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 300] = b"\xff" * 300
    newest.write_bytes(data)
    rounds.clear()
    resumed = train(tmp_path, 300)
    assert rounds[0] == 100
    assert "checkpoint-200.npz is damaged" in capsys.readouterr().err
    assert resumed == train(tmp_path, 300, fresh=True)


def test_a_full_disk_is_named_and_costs_no_checkpoint(tmp_path, monkeypatch):
    def run_out_of_room(path, **_):
        Path(path).write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    with open_store(tmp_path / "seed") as store:
        store.save_checkpoint(1, {"part": {"x": np.arange(3)}})
    monkeypatch.setattr(np, "savez", run_out_of_room)
    with (
        pytest.raises(
            FlappyError, match=r"No space left on device\. Earlier checkpoints are intact"
        ),
        open_store(tmp_path / "seed") as store,
    ):
        store.save_checkpoint(2, {"part": {"x": np.arange(4)}})
    assert store.latest_checkpoint(2)["part"]["x"].tolist() == [0, 1, 2]


def test_a_run_killed_while_it_writes_a_checkpoint_ends_as_an_unbroken_one(tmp_path):
    folder = clone(tmp_path / "project", KILLED)
    dvc, env = [sys.executable, "-m", "dvc"], {"FLAPPYLAB_CHECKPOINT_SECONDS": "0"}
    with start("repro", "pixels", cwd=folder, env=env, program=dvc) as process:
        wait_for(lambda: list(folder.glob(".flappylab/*/*/.partial-checkpoint-1??.npz")))
        os.killpg(process.pid, signal.SIGKILL)
    assert not list(folder.glob(".flappylab/*/*/finished-*"))
    run(folder, "dvc repro pixels")
    seed = folder / "results/runs/tiny/seed_02"
    settings = open_seed(seed).run.settings
    unbroken = train_neural(Job(settings, RANDOM_COURSE, 2, store=tmp_path / "other"), settings)
    assert outcome(files_in(seed)) == outcome(unbroken)
    assert "policy.keras" not in run(folder, "git status --porcelain --untracked-files")
    evaluated = evaluate_seed(open_seed(seed))
    assert json.loads((seed / "final.json").read_text()).items() <= evaluated.items()
    assert evaluated["policy_seed"] == 2
    shutil.copy(ROOT / "results/runs/gym_best/seed_00/policy.sha256", seed)
    with pytest.raises(FlappyError, match="not this run's policy"):
        evaluate_seed(open_seed(seed))
