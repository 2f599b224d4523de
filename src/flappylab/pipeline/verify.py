"""Replay stored runs with today's code and their real settings, and compare exactly."""

import json
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from flappylab.agents.families import family_of
from flappylab.errors import FlappyError
from flappylab.files import Files
from flappylab.runs.folder import Run, open_run
from flappylab.runs.outline import SEED_FILE
from flappylab.runs.project import Project
from flappylab.settings.experiment import Experiment
from flappylab.training.job import Job
from flappylab.training.machine import ARITHMETIC_LIBRARIES, describe_machine
from flappylab.training.plan import files_of
from flappylab.training.workers import Task, Workers

SAME, DIFFERS, NOT_COMPARED = "same", "DIFFERS", "not compared"


class Check(NamedTuple):
    experiment: str
    subject: str
    task: Task | None
    obstacle: str | None  # why a difference would prove nothing


class Finding(NamedTuple):
    experiment: str
    subject: str
    outcome: str
    detail: str


def verify(project: Project, names: Sequence[str], every_seed: bool) -> list[Finding]:
    """Without names, all that the pipeline has trained."""
    experiments = [project.experiment(name) for name in names] or [
        experiment for experiment in project.pipeline if (project.runs / experiment.name).is_dir()
    ]
    if not experiments:
        raise FlappyError("no experiment is trained yet")
    checks = [
        check
        for experiment in experiments
        for check in _checks(
            experiment, open_run(project.runs / experiment.name), every_seed, bool(names)
        )
    ]
    tasks = {index: check.task for index, check in enumerate(checks) if check.task}
    # A store of its own, so that nothing is reused.
    with tempfile.TemporaryDirectory() as store, Workers(Path(store), gpu=False) as workers:
        done = workers.run(list(tasks.values()), "verify")
        differences = {list(tasks)[position]: future.result() for position, future in done}
    findings = []
    for index, (experiment, subject, task, obstacle) in enumerate(checks):
        if task and not differences[index]:
            findings.append(Finding(experiment, subject, SAME, ""))
        elif obstacle:
            findings.append(Finding(experiment, subject, NOT_COMPARED, obstacle))
        else:
            findings.append(Finding(experiment, subject, DIFFERS, f"in {differences[index]}"))
    return findings


def as_text(findings: Sequence[Finding]) -> str:
    groups = defaultdict(list)
    for experiment, subject, outcome, detail in findings:
        groups[experiment, outcome, detail].append(subject)
    lines = []
    for (experiment, outcome, detail), subjects in groups.items():
        listed = ", ".join(subjects) if len(subjects) < 6 else f"{len(subjects)} checks"
        lines.append(f"{experiment}: {outcome}: {listed}" + f" ({detail})" * bool(detail))
    return "\n".join(lines)


def _checks(experiment: Experiment, run: Run, every_seed: bool, is_named: bool) -> Iterator[Check]:
    points = run.points
    inputs, family = experiment.inputs()[0], family_of(run.settings)
    for point, settings in enumerate(points if every_seed else points[:1]):
        if settings is None or (family.seconds(settings) is None and not is_named):
            why = (
                "it is trained in full, and so only when it is named"
                if settings
                else "its format lacks its settings"
            )
            yield Check(run.name, "training", None, why)
            return
        usual = settings.seed_numbers[0] if run.is_sweep else run.median_seed
        for seed in settings.seed_numbers if every_seed else [usual]:
            job, files = (
                Job(settings, seed, inputs, outline_only=run.is_sweep),
                files_of(run, point, seed),
            )
            obstacle = (
                None if family.is_portable(settings) and not _on_gpu(files) else _obstacle(files)
            )
            name = f"point {point} seed {seed}" if run.is_sweep else f"seed {seed}"
            logs = {name: data for name, data in files.items() if name != family.policy_file}
            is_futile = obstacle and run.is_sweep  # a whole seed would be trained, to no end
            task = None if is_futile else Task("retrace:retrace_training", job, logs)
            yield Check(run.name, f"{name}'s training", task, obstacle)
            if family.policy_file in files and "evaluation.csv" in files:
                task = Task("retrace:retrace_policy", job, files)
                yield Check(run.name, f"{name}'s policy", task, None)


def _record(files: Files) -> dict[str, str]:
    return json.loads(files.get("machine.json") or files.get(SEED_FILE) or b"{}")


def _on_gpu(files: Files) -> bool:
    return _record(files).get("cpu_kind") == "a GPU"


def _obstacle(files: Files) -> str | None:
    then, now = _record(files), describe_machine()
    if not then:
        return None
    if (kind := then.get("cpu_kind")) != now["cpu_kind"]:
        return f"made on {kind or 'an unrecorded CPU'}; this is {now['cpu_kind']}"
    for library in ARITHMETIC_LIBRARIES:
        if then.get(library, now[library]) != now[library]:
            return f"made with {library} {then[library]}; this is {now[library]}"
    return None
