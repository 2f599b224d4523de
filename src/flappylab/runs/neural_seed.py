"""Train one neural seed, from its last checkpoint if it has one."""

import hashlib
import json
import os
import platform
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

import cpuinfo
import numpy as np
import tensorflow as tf

from flappylab.errors import FlappyError
from flappylab.game.course import Course
from flappylab.runs.files import Files, episodes_csv, json_bytes
from flappylab.runs.fingerprint import fingerprint
from flappylab.runs.folder import seed_name
from flappylab.runs.job import Job, Progress
from flappylab.runs.project import store_in
from flappylab.runs.scores import tally
from flappylab.runs.session import Session
from flappylab.runs.store import Store, open_store
from flappylab.settings.neural import Neural

CHECKPOINT_SECONDS = 120


def train_neural(job: Job, settings: Neural) -> Files:
    label = f"{settings.steps}-{settings.evaluation.games}-{settings.evaluation.max_score}"
    folder = (job.store or store_in(Path())) / store_key(settings, job.course) / seed_name(job.seed)
    with open_store(folder) as store:
        if job.fresh:
            store.discard(settings.steps)
        files = store.finished(label)
        if files is None:
            files = _train(job, settings, store)
            store.save_finished(label, files)
    return files


def store_key(settings: Neural, course: Course) -> str:
    """A checkpoint serves any number of steps and seeds, and any size of final evaluation."""
    apart = {"seeds", "first_seed", "steps", "gap_tops"}
    training = settings.model_dump(exclude=apart, exclude_defaults=True)
    training["evaluation"] = {"epsilon": settings.evaluation.epsilon}
    described = json.dumps([training, fingerprint(settings)], sort_keys=True).encode()
    return hashlib.sha256(described + course.tobytes()).hexdigest()[:16]


def _train(job: Job, settings: Neural, store: Store) -> Files:
    interval = _checkpoint_seconds()
    session, progress = Session(settings, job.course, job.seed), Progress(job.progress_file)
    start = _clocks()
    if snapshot := store.latest_checkpoint(settings.steps):
        session.restore(snapshot)
        start -= snapshot["run"]["seconds"]
    del snapshot
    due = time.monotonic() + interval
    while (steps := session.agent.steps) < settings.steps:
        session.advance()
        if progress.is_due():
            progress.report(steps / settings.steps, session.recent_score)
        if time.monotonic() > due or session.agent.steps == settings.steps:
            spent = {"run": {"seconds": _clocks() - start}}
            store.save_checkpoint(session.agent.steps, session.snapshot() | spent)
            store.show(session.logs())
            due = time.monotonic() + interval
    machine = _machine(*(_clocks() - start))
    games = session.finish()
    with tempfile.TemporaryDirectory() as scratch:
        session.network.save(path := Path(scratch, "policy.keras"))
        policy = path.read_bytes()
    return session.logs() | {
        "evaluation.csv": episodes_csv(games),
        "final.json": json_bytes(tally(games)._asdict()),
        "machine.json": json_bytes(machine),
        "policy.keras": policy,
    }


def _checkpoint_seconds() -> int:
    text = os.environ.get("FLAPPYLAB_CHECKPOINT_SECONDS") or str(CHECKPOINT_SECONDS)
    if not text.strip().isdecimal():
        raise FlappyError(f"FLAPPYLAB_CHECKPOINT_SECONDS: should be a whole number, not {text!r}")
    return int(text)


def _clocks() -> np.ndarray:
    return np.array([time.monotonic(), time.process_time()])


def _machine(wall_seconds: float, cpu_seconds: float) -> dict[str, object]:
    return {
        "wall_seconds": round(wall_seconds),
        "cpu_seconds": round(cpu_seconds),
        "cpu": cpuinfo.get_cpu_info().get("brand_raw", platform.machine()),
        "gpus": len(tf.config.list_physical_devices("GPU")),
        "python": platform.python_version(),
        "tensorflow": tf.__version__,
        **{library: version(library) for library in ("keras", "numpy", "numba")},
    }
