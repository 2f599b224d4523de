"""Train an experiment's seeds and write its run."""

import json
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from flappylab.errors import FlappyError, UserCodeError, say
from flappylab.files import Files
from flappylab.runs.folder import Run, open_run, seed_name
from flappylab.runs.origin import Fingerprint, Origin
from flappylab.runs.outline import SEED_FILE, Outline, SeedOutline
from flappylab.runs.project import Project
from flappylab.runs.staging import staged_run
from flappylab.runs.writing import seal, write_files, write_sweep
from flappylab.settings.experiment import Experiment
from flappylab.settings.layers import differences
from flappylab.training.fingerprints import compile_apart, current_fingerprints
from flappylab.training.job import Job
from flappylab.training.plan import Plan, SeedPlan, earlier_runs, files_of, with_network
from flappylab.training.store import Shelf
from flappylab.training.workers import Task, Workers

REPLACED = "replaced"  # in the store: runs that are damaged, or have no origin to be shelved by
LONG_MINUTES = 5  # of training, beside which a worker's start costs little


def train(
    experiment: Experiment,
    project: Project,
    out: Path,
    workers: Workers,
    fresh: bool = False,
    adopts: Path | None = None,
) -> Run:
    """It replaces any run in `out`, but keeps that run's seeds in the store if they were slow."""
    experiment.inputs()  # a bad course is named before any work starts
    with staged_run(out) as folder:
        earlier, faults = earlier_runs(out, project.runs / experiment.name)
        fingerprints = None
        if not experiment.is_quick:
            fingerprints = current_fingerprints([experiment], workers)[experiment.name]
            if not fresh:
                earlier = [_traced(run, experiment, fingerprints[0], workers) for run in earlier]
        plan = Plan(experiment, fingerprints, project.store, earlier, fresh, adopts)
        if fingerprints:
            say("\n".join(faults + plan.describe(workers.count)))
            if (plan.minutes(workers.count) or 0) >= LONG_MINUTES:
                compile_apart(experiment, workers)
        replaced = next((run for run in earlier if run.folder.resolve() == out.resolve()), None)
        is_shelved = bool(replaced and replaced.origins and _shelve(replaced, project.store))
        _start_afresh(plan)
        _fill(folder, plan, workers)
        seal(folder, experiment.settings, plan.origins, experiment.policy_in_git)
        if not is_shelved and any(out.glob("*/machine.json")):  # so it took long to train
            _set_aside(out, project.store)
        for shelf in {seed.shelf for seed in plan.seeds if seed.shelf}:
            shelf.fresh_start.unlink(missing_ok=True)
    return open_run(out, experiment.description)


def summary(run: Run) -> str:
    if run.is_sweep:
        return f"{run.folder}: {len(run.outlines)} points of {run.settings.seeds} seeds"
    final = run.tallies[run.settings.seed_numbers.index(run.median_seed)]
    capped = (
        f"; {final.capped:,} of those games were stopped without a crash" if final.capped else ""
    )
    return (
        f"{run.folder}: the median seed of {run.settings.seeds} ends with {final.pipes:,} pipes "
        f"and {final.crashes:,} crashes in {final.episodes:,} games, "
        f"a score of {final.score:,.1f}{capped}"
    )


def _fill(folder: Path, plan: Plan, workers: Workers) -> None:
    experiment, outlines = plan.experiment, dict[int, SeedOutline]()

    def take(index: int, files: Files) -> None:
        if experiment.is_sweep:
            outlines[index] = SeedOutline.from_json(json.loads(files[SEED_FILE]))
        else:
            write_files(folder / seed_name(plan.seeds[index].job.seed), files)

    waiting: list[tuple[int, SeedPlan]] = []
    for index, seed in enumerate(plan.seeds):
        if files := seed.finished():
            take(index, files)
        else:
            waiting.append((index, seed))
    failure = None
    tasks = [Task("seed:train_seed", seed.job) for _, seed in waiting]
    for position, future in workers.run(tasks, experiment.name):
        index, seed = waiting[position]
        if isinstance(error := future.exception(), UserCodeError):  # the other seeds go on
            failure = failure or UserCodeError(f"{experiment.name}, seed {seed.job.seed}: {error}")
            continue
        if seed.shelf:
            seed.shelf.save_finished(seed.job.seed, future.result())
        take(index, future.result())
    if failure:
        raise failure
    if experiment.is_sweep:
        swept, count = differences(*experiment.points), experiment.settings.seeds
        points = [
            Outline(
                "",
                settings,
                [outlines[point * count + seed] for seed in range(count)],
                {key: values[point] for key, values in swept.items()},
            )
            for point, settings in enumerate(experiment.points)
        ]
        write_sweep(folder, points)


def _start_afresh(plan: Plan) -> None:
    discarding = [(seed.shelf, seed.job) for seed in plan.seeds if seed.shelf and seed.job.fresh]
    for shelf, job in discarding:
        with shelf.held(job.seed):
            shelf.discard(job.seed)
    for shelf in {shelf for shelf, job in discarding if job.settings.step_budget}:
        shelf.fresh_start.touch()


def _shelve(run: Run, store: Path) -> bool:
    """Put its seeds in the store, and return whether they were all whole."""
    is_whole = True
    for point, origin in enumerate(run.origins):
        if (shelf := Shelf(store, origin)).fresh_start.exists():  # its seeds are being made anew
            continue
        for seed in origin.settings.seed_numbers:
            stored = shelf.finished(seed)
            try:
                files = with_network(files_of(run, point, seed), stored)
            except FlappyError, OSError:
                files, is_whole = None, False
            if files and files != stored:
                shelf.save_finished(seed, files)
    return is_whole


def _set_aside(folder: Path, store: Path) -> None:
    (store / REPLACED).mkdir(parents=True, exist_ok=True)
    kept = tempfile.mkdtemp(prefix=f"{folder.resolve().name}-", dir=store / REPLACED)
    shutil.copytree(folder, kept, dirs_exist_ok=True)
    say(f"The run that was in {folder} is kept in {kept}")


def _traced(run: Run, experiment: Experiment, now: Fingerprint, workers: Workers) -> Run:
    """A run of format 1 has no fingerprint. It gets today's, if today's code repeats its start."""
    if run.format != 1 or run.is_sweep or experiment.is_sweep:
        return run
    inputs = experiment.inputs()[0]
    origin = Origin(run.settings, inputs.digest, now)
    if not origin.serves(origin._replace(settings=experiment.settings)):
        return run
    job = Job(run.settings, run.settings.seed_numbers[0], inputs)
    ((_, future),) = workers.run(
        [Task("retrace:retrace_training", job, run.seed_files(job.seed))], "checking"
    )
    return run if future.result() else replace(run, assumed_origins=(origin,))
