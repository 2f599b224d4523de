"""Train an experiment's seeds and write its run."""

import hashlib
import io
import json
import math
import sys
from contextlib import closing
from pathlib import Path

import numpy as np

from flappylab.runs.files import csv_bytes
from flappylab.runs.folder import Run, open_run, seed_name, settings_text
from flappylab.runs.job import Job, run_job
from flappylab.runs.scores import Tally
from flappylab.runs.staging import staged_run
from flappylab.runs.workers import Workers
from flappylab.settings.families import Settings
from flappylab.settings.layers import differences
from flappylab.settings.neural import PixelDqn, Pqn
from flappylab.settings.params import Experiment
from flappylab.settings.tabular import Tabular

PQN_STEP_SECONDS = {"features": 1e-6, "lidar": 4e-6, "pixels": 16e-6}  # beside the arithmetic


def train(experiment: Experiment, out: Path, store: Path, workers: Workers, fresh: bool) -> str:
    """Return a line on the result."""
    jobs = [
        Job(point, course, seed, fresh, keeps_policy=not experiment.is_sweep, store=store)
        for point, course in zip(experiment.points, experiment.courses(), strict=True)
        for seed in point.seed_numbers
    ]
    with staged_run(out) as folder:
        if experiment.section != "tabular":
            _announce(experiment, jobs, store, workers)
        (folder / "settings.yaml").write_bytes(settings_text(experiment.settings).encode())
        summary = (_sweep if experiment.is_sweep else _run)(experiment, jobs, folder, workers)
    return f"{out}: {summary}"


def _run(experiment: Experiment, jobs: list[Job], folder: Path, workers: Workers) -> str:
    with closing(workers.run(run_job, jobs, experiment.name)) as results:
        for index, files in results:
            (seed := folder / seed_name(jobs[index].seed)).mkdir()
            for name, data in files.items():
                (seed / name).write_bytes(data)
            if "policy.keras" in files:
                digest = hashlib.sha256(files["policy.keras"]).hexdigest()
                (seed / "policy.sha256").write_bytes(f"{digest}\n".encode())
    run = open_run(folder)
    if not isinstance(run.settings, Tabular):
        (folder / ".gitignore").write_bytes(ignored_policies(run, experiment.policy_in_git))
    final = run.tallies[run.median_seed - jobs[0].seed]
    capped = f"; {final.capped:,} of those games hit a cap" if final.capped else ""
    return (
        f"the median seed of {len(jobs)} ends with {final.pipes:,} pipes and {final.crashes:,} "
        f"crashes in {final.episodes:,} games, a score of {final.score:,.1f}{capped}"
    )


def ignored_policies(run: Run, choice: bool | int) -> bytes:
    if choice is False:
        return b"policy.keras\n"
    if choice is True or choice not in run.settings.seed_numbers:  # --set may have left it out
        choice = run.median_seed
    return f"policy.keras\n!/{seed_name(choice)}/policy.keras\n".encode()


def _sweep(experiment: Experiment, jobs: list[Job], folder: Path, workers: Workers) -> str:
    swept, seeds = differences(*experiment.points), experiment.settings.seeds
    results = dict(workers.run(_summarise, jobs, experiment.name))
    header = [
        "point",
        *swept,
        "seed",
        "score",
        "pipes",
        "crashes",
        "played_episodes",
        "played_frames",
    ]
    rows = [
        [
            index // seeds,
            *(values[index // seeds] for values in swept.values()),
            job.seed,
            *results[index],
        ]
        for index, job in enumerate(jobs)
    ]
    (folder / "points.csv").write_bytes(csv_bytes([header, *rows]))
    return f"points.csv has {len(experiment.points)} points of {seeds} seeds"


def _summarise(job: Job) -> list[float]:
    files = run_job(job)
    final, log = Tally(**json.loads(files["final.json"])), files["episodes.csv"]
    episodes = log.count(b"\n") - 1
    frames = (
        np.loadtxt(io.BytesIO(log), int, delimiter=",", skiprows=1, usecols=2).sum()
        if episodes
        else 0
    )
    return [round(final.score, 4), final.pipes, final.crashes, episodes, int(frames)]


def _announce(experiment: Experiment, jobs: list[Job], store: Path, workers: Workers) -> None:
    seconds = [_seconds(job.settings) for job in jobs]
    minutes = math.ceil(max(sum(seconds) / workers.local_count(len(jobs)), *seconds) / 60)
    message = f"{experiment.name}: expect about {minutes:,} min from scratch on this machine"
    if not isinstance(experiment.settings, Tabular):
        message += f". Checkpoints, and the logs so far, go to {store}"
    print(message, file=sys.stderr)


def _seconds(settings: Settings) -> float:
    """A rough time for one seed on one core."""
    if isinstance(settings, Tabular):
        frames = min(settings.frames or math.inf, 3000 * (settings.episodes or math.inf))
        test = settings.evaluation
        frames += 37 * test.games * test.max_score if test else 0
        return frames / 60e6 + 5 * min(settings.practice_rounds, 10)
    products = settings.dense_weights
    if isinstance(settings, PixelDqn):  # with its convolutions, and without the zeros
        products = (products + 10_000_000) // 2
    if isinstance(settings, Pqn):
        return settings.steps * (8 * products / 110e9 + PQN_STEP_SECONDS[settings.observation])
    updates = settings.steps / settings.update_every / (1 if settings.clock == "steps" else 100)
    return updates * (8 * settings.batch * products / 110e9 + 50e-6)
