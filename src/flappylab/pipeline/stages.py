"""The stages that check settings and train."""

import os
import sys

from flappylab.errors import FlappyError, say
from flappylab.files import write_file
from flappylab.pipeline import stamps
from flappylab.pipeline.caller import is_forced
from flappylab.pipeline.status import status
from flappylab.runs.folder import open_run
from flappylab.runs.outline import outlines_json
from flappylab.runs.project import PUBLISHED, Project
from flappylab.training.train import summary, train
from flappylab.training.workers import Workers

MINUTES_WITHOUT_ASKING = 15


def check(project: Project) -> None:
    """Say what will be trained before anything is touched, and then write the stamps."""
    ahead = status(project, is_forced())
    say(str(ahead))
    if ahead.minutes > MINUTES_WITHOUT_ASKING and sys.stdin.isatty():
        print("Start? [y/N] ", end="", flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise FlappyError("stopped; nothing was changed")
    files = {}
    for plan in ahead.plans:
        name = plan.experiment.name
        files[stamps.settings_path(project, name)] = stamps.settings_stamp(project, plan.experiment)
        if plan.origins:
            files[stamps.fingerprints_path(project, name)] = stamps.fingerprints_stamp(
                project, plan
            )
    for folder in (project.results / name for name in ("settings", "fingerprints")):
        folder.mkdir(parents=True, exist_ok=True)
        for removed in set(folder.iterdir()) - set(files):
            removed.unlink()
    for path, data in files.items():
        write_file(path, data)
    write_file(project.results / ".checked", b"The settings are valid.\n")


def stamp_trainer(project: Project, name: str) -> None:
    """DVC cannot take a dependency from a setting, so this runs each time."""
    digests = [inputs.digest for inputs in project.experiment(name).inputs()]
    write_file(project.results / "trainers" / f"{name}.txt", "\n".join([*digests, ""]).encode())


def train_stage(project: Project, name: str) -> None:
    with Workers(project.store, scheduler=os.environ.get("FLAPPYLAB_SCHEDULER")) as workers:
        run = train(project.experiment(name), project, project.runs / name, workers, is_forced())
    print(summary(run))


def publish(project: Project) -> None:
    """Make the pipeline's runs the baselines that variants are compared with."""
    runs = [open_run(project.runs / e.name, e.description) for e in project.pipeline]
    files = {PUBLISHED / f"{run.name}.json": outlines_json(run.outlines) for run in runs}
    for removed in set(PUBLISHED.glob("*.json")) - set(files):
        removed.unlink()
    for path, data in files.items():
        write_file(path, data)
