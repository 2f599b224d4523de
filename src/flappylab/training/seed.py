"""Train one seed, from its last checkpoint if it has one."""

import os
import time

import numpy as np

from flappylab.errors import FlappyError
from flappylab.files import Files, json_bytes
from flappylab.runs.folder import NETWORK, NETWORK_DIGEST, network_digest
from flappylab.runs.outline import outlined
from flappylab.training.context import Context
from flappylab.training.job import Job
from flappylab.training.machine import describe_machine
from flappylab.training.released_checkpoints import adopt_checkpoint
from flappylab.training.session import Session
from flappylab.training.store import Shelf

CHECKPOINT_SECONDS = 120


def train_seed(job: Job, context: Context) -> Files:
    files: Files = {}
    if job.settings.step_budget is None:
        session = Session(job, context.threads)
        while not session.is_done:
            _advance(session, context)
    else:
        shelf = Shelf(context.store, job.origin)
        with shelf.held(job.seed):
            session, files = _train_with_checkpoints(job, shelf, context)
    files |= session.finish(
        lambda _: context.report(1, "evaluating") if context.is_report_due() else None
    )
    if job.outline_only:
        return outlined(job.settings, job.seed, files)
    files |= session.agent.files()
    return files | ({NETWORK_DIGEST: network_digest(files[NETWORK])} if NETWORK in files else {})


def _advance(session: Session, context: Context, resumed_at: float = 0) -> None:
    """It reports the share of this call's work, from which the bar works out the time left."""
    session.advance()
    if context.is_report_due():
        share = (session.agent.progress - resumed_at) / (1 - resumed_at)
        context.report(min(share, 1), session.recent_score)


def _train_with_checkpoints(job: Job, shelf: Shelf, context: Context) -> tuple[Session, Files]:
    interval = _checkpoint_seconds()
    if job.fresh:
        shelf.discard(job.seed)
    elif job.may_adopt and not shelf.checkpoints(job.seed):
        adopt_checkpoint(job, shelf, context)
    session, machine = Session(job, context.threads), describe_machine()
    agent, start, kinds = session.agent, _clocks(), {machine["cpu_kind"]}
    context.say(f"Training on {agent.device}")
    if snapshot := shelf.latest_checkpoint(job.seed):
        session.restore(snapshot)
        start -= snapshot["run"]["seconds"]
        kinds |= set(snapshot["run"]["cpu_kinds"].tolist())
        context.say(f"Seed {job.seed} continues from step {agent.steps:,}")
    del snapshot
    due, resumed_at = time.monotonic() + interval, agent.progress
    while not session.is_done:
        _advance(session, context, resumed_at)
        if time.monotonic() > due or session.is_done:
            run = {"seconds": _clocks() - start, "cpu_kinds": np.array(sorted(kinds))}
            shelf.save_checkpoint(
                job.seed, agent.steps, session.snapshot() | {"run": run}, session.logs()
            )
            due = time.monotonic() + interval
    wall_seconds, cpu_seconds = (_clocks() - start).round().astype(int).tolist()
    spent = {"wall_seconds": wall_seconds, "cpu_seconds": cpu_seconds, "device": agent.device}
    kind = "a GPU" if "GPU" in str(agent.device) else " and ".join(sorted(kinds))
    return session, {"machine.json": json_bytes(spent | machine | {"cpu_kind": kind})}


def _checkpoint_seconds() -> int:
    text = os.environ.get("FLAPPYLAB_CHECKPOINT_SECONDS") or str(CHECKPOINT_SECONDS)
    if not text.strip().isdecimal():
        raise FlappyError(f"FLAPPYLAB_CHECKPOINT_SECONDS: should be a whole number, not {text!r}")
    return int(text)


def _clocks() -> np.ndarray:
    return np.array([time.monotonic(), time.process_time()])
