"""What `dvc repro` would train, why, and for how long."""

import os
from dataclasses import dataclass
from hashlib import md5
from typing import Any

from flappylab.errors import FlappyError
from flappylab.files import read_json
from flappylab.pipeline.stamps import fingerprints_path, settings_path, settings_stamp
from flappylab.runs.project import Project
from flappylab.settings.experiment import Experiment
from flappylab.training.fingerprints import current_fingerprints
from flappylab.training.plan import Plan, duration, earlier_runs
from flappylab.training.workers import Workers

Stage = Any  # DVC's
NOT_SOURCE = ("params.yaml", "courses")  # among the dependencies of `check`


@dataclass(frozen=True)
class Status:
    plans: list[Plan]  # of every experiment in the pipeline
    stale: list[Plan]
    lines: list[str]
    workers: int

    @property
    def minutes(self) -> int:
        """Without users' own trainers, whose time is unknown."""
        return sum(plan.minutes(self.workers) or 0 for plan in self.stale)

    def as_json(self) -> dict[str, object]:
        reasons = {plan.experiment.name: plan.reason() for plan in self.stale}
        return {"train": list(reasons), "minutes": self.minutes, "reasons": reasons}

    def __str__(self) -> str:
        count = f"{len(self.stale)} experiment{'s' * (len(self.stale) != 1)}"
        total = f"To train: {count}" + f", in about {duration(self.minutes)}" * bool(self.minutes)
        return "\n".join([*self.lines, f"{total}." if self.stale else "Nothing needs training."])


def status(project: Project, forced: bool = False) -> Status:
    """It changes no result."""
    stamps = {e.name: settings_stamp(project, e) for e in project.pipeline}
    stages = _stages(project)
    check = stages["check"]
    is_checked = not any(
        part.status() for part in (*check.deps, *check.outs[:2]) if part.def_path not in NOT_SOURCE
    )
    slow, fingerprints = [e for e in project.pipeline if not e.is_quick], {}
    for name in (experiment.name for experiment in slow):
        settings, numbers = settings_path(project, name), fingerprints_path(project, name)
        if is_checked and numbers.exists() and settings.read_bytes() == stamps[name]:
            fingerprints[name] = read_json(numbers)
    with Workers(project.store) as workers:
        fingerprints |= current_fingerprints(
            [e for e in slow if e.name not in fingerprints], workers
        )
    plans, stale, lines = [], [], []
    for experiment in project.pipeline:
        name = experiment.name
        earlier, faults = earlier_runs(project.runs / name)
        plans.append(
            plan := Plan(experiment, fingerprints.get(name), project.store, earlier, forced)
        )
        if experiment.is_quick and not forced and _is_fresh(experiment, stages, stamps[name]):
            continue
        if plan.to_train:
            stale.append(plan)
        if plan.to_train or any(not seed.run for seed in plan.seeds):
            lines += faults + plan.describe(workers.count)
    return Status(plans, stale, lines, workers.count)


def _stages(project: Project) -> dict[str, Stage]:
    if not (project.root / "dvc.yaml").is_file():
        raise FlappyError(f"{project.root.absolute()} has no dvc.yaml; the pipeline needs a clone")
    try:
        from dvc.exceptions import DvcException
        from dvc.repo import Repo
    except ImportError:
        raise FlappyError('the pipeline needs DVC: pip install "dvc>=3.68"') from None
    try:
        return {stage.name: stage for stage in Repo(os.fspath(project.root)).index.stages}
    except DvcException as error:
        raise FlappyError(f"DVC: {error}") from None


def _is_fresh(experiment: Experiment, stages: dict[str, Stage], stamp: bytes) -> bool:
    """A quick stage depends on the source itself. DVC restores a missing run from its cache."""
    stage = stages[f"{experiment.section}@{experiment.name}"]
    settings, *source = stage.deps
    (run,) = stage.outs
    return (
        settings.hash_info.value == md5(stamp, usedforsecurity=False).hexdigest()
        and not any(part.status() for part in source)
        and not run.changed_cache()
    )
