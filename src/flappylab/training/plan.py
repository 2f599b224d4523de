"""Which of an experiment's seeds are finished already, which must be trained, and why."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from flappylab.agents.families import family_of
from flappylab.errors import FlappyError
from flappylab.files import Files, json_bytes
from flappylab.runs.folder import NETWORK, NETWORK_DIGEST, Run, open_run
from flappylab.runs.origin import Fingerprint, Origin
from flappylab.runs.outline import SEED_FILE, outlined
from flappylab.settings.experiment import Experiment
from flappylab.settings.layers import differences
from flappylab.training.job import Job
from flappylab.training.store import Shelf

STARTING_SECONDS = 3


@dataclass(frozen=True)
class SeedPlan:
    job: Job
    shelf: Shelf | None  # none for a quick experiment
    run: tuple[Run, int] | None = None  # an earlier run that has the seed, and at which point

    @property
    def source(self) -> Path | None:
        """Where the finished seed is, if anywhere."""
        if self.job.fresh or not self.shelf:
            return None
        if self.run:
            return self.run[0].folder
        is_stored = any(map(Path.exists, self.shelf.finished_paths(self.job.seed)))
        return self.shelf.folder if is_stored else None

    @property
    def first_step(self) -> int:
        if self.job.fresh or not self.shelf:
            return 0
        return max(self.shelf.checkpoints(self.job.seed), default=0)

    @property
    def seconds(self) -> float | None:
        settings = self.job.settings
        whole = family_of(settings).seconds(settings)
        return whole and whole * (1 - self.first_step / (settings.step_budget or 1))

    def finished(self) -> Files | None:
        if not (self.source and self.shelf):
            return None
        job, files = self.job, self.shelf.finished(self.job.seed)
        if self.run:
            files = with_network(files_of(*self.run, job.seed), files)
        return outlined(job.settings, job.seed, files) if files and job.outline_only else files


class Plan:
    def __init__(
        self,
        experiment: Experiment,
        fingerprints: Sequence[Fingerprint] | None,
        store: Path,
        earlier: Sequence[Run],
        fresh: bool = False,
        adopts: Path | None = None,
    ) -> None:
        """Without fingerprints, nothing is kept or reused."""
        self.experiment, self.earlier, self.fresh = experiment, earlier, fresh
        self.origins: list[Origin] = []
        self.seeds: list[SeedPlan] = []
        self.faults: list[str] = []
        points = zip(experiment.points, experiment.inputs(), strict=True)
        for index, (settings, inputs) in enumerate(points):
            job = Job(settings, 0, inputs, outline_only=experiment.is_sweep, adopts=adopts)
            if fingerprints:
                self._add_kept(replace(job, fingerprint=fingerprints[index]), store)
            else:
                self.seeds += [SeedPlan(replace(job, seed=n), None) for n in settings.seed_numbers]

    def _add_kept(self, job: Job, store: Path) -> None:
        shelf = Shelf(store, job.origin)
        serving = [
            (run, point, origin)
            for run in self.earlier
            for point, origin in enumerate(run.origins)
            if origin.serves(job.origin)
        ]
        known = serving[0][2].fingerprint if serving else shelf.fingerprint
        self.origins.append(job.origin.with_numbers_of(known))
        discards = self.fresh and not shelf.fresh_start.exists()
        job = replace(job, fresh=discards, may_adopt=not self.fresh)
        for seed in job.settings.seed_numbers:
            runs = (
                (run, point)
                for run, point, origin in serving
                if not self.fresh
                and seed in origin.settings.seed_numbers
                and self._is_whole(run, point, seed)
            )
            self.seeds.append(SeedPlan(replace(job, seed=seed), shelf, next(runs, None)))

    def _is_whole(self, run: Run, point: int, seed: int) -> bool:
        try:
            files_of(run, point, seed)
        except (FlappyError, OSError) as error:
            self.faults.append(f"{self.experiment.name}: cannot reuse seed {seed}: {error}")
            return False
        return True

    @property
    def to_train(self) -> list[SeedPlan]:
        return [seed for seed in self.seeds if not seed.source]

    def minutes(self, workers: int) -> int | None:
        """None if it cannot be told."""
        if None in (seconds := [seed.seconds for seed in self.to_train]):
            return None
        known = [value for value in seconds if value is not None]
        longest = max(sum(known) / workers, *known) + STARTING_SECONDS if known else 0
        return math.ceil(longest / 60)

    def reason(self) -> str:
        """Why the earlier run does not serve."""
        if self.fresh:
            return "a fresh start was asked for"
        if not self.earlier:
            return "it is not trained yet"
        if self.faults:
            return "its run is damaged"
        run, settings = self.earlier[0], self.experiment.settings
        changed = differences(settings, run.settings)
        if changes := [f"{key} is {now}, not {was}" for key, (now, was) in changed.items()]:
            return "; ".join(changes)
        if self.experiment.is_quick:
            return "its source or its settings have changed"
        if not run.origins:
            return "its run has no fingerprint to tell which code made it"
        if [o.inputs for o in run.origins[:1]] != [o.inputs for o in self.origins[:1]]:
            return "its course or its trainer has changed"
        if [o.result_key for o in run.origins] != [o.result_key for o in self.origins]:
            return "its sweep has other points"
        return "the code now computes other numbers"

    def describe(self, workers: int) -> list[str]:
        name, lines = self.experiment.name, self.faults.copy()
        reused = sorted((str(seed.source), seed.job.seed) for seed in self.seeds if seed.source)
        for source, group in groupby(reused, lambda pair: pair[0]):
            lines.append(f"{name}: reuses {_seeds(len(list(group)))} from {source}")
        if not (to_train := self.to_train):
            return lines
        minutes = self.minutes(workers)
        time = (
            "for a time that only its trainer knows"
            if minutes is None
            else f"in about {duration(minutes)}"
        )
        lines.append(f"{name}: trains {_seeds(len(to_train))} {time}, because {self.reason()}")
        if resumed := [
            f"seed {s.job.seed} at step {s.first_step:,}" for s in to_train if s.first_step
        ]:
            lines.append(f"{name}: has checkpoints of {', '.join(resumed)}")
        unused = {folder for s in to_train if s.shelf for folder in s.shelf.by_other_code}
        lines += [
            f"{name}: cannot use {folder}, which other code made" for folder in sorted(unused)
        ]
        return lines


def earlier_runs(*folders: Path) -> tuple[list[Run], list[str]]:
    """The readable runs among these folders, and what is wrong with the others."""
    runs, faults = [], []
    for folder in {folder.resolve(): folder for folder in folders if folder.is_dir()}.values():
        try:
            if any(folder.iterdir()):
                _ = (run := open_run(folder)).origins
                runs.append(run)
        except (FlappyError, OSError) as error:
            faults.append(f"{folder} cannot be reused: {error}")
    return runs, faults


def files_of(run: Run, point: int, seed: int) -> Files:
    """As the seed's job returned them."""
    if not run.is_sweep:
        return run.seed_files(seed)
    outline = next(outline for outline in run.outlines[point].seeds if outline.seed == seed)
    return {SEED_FILE: json_bytes(outline.as_json())}


def with_network(files: Files, other: Files | None) -> Files:
    """Git leaves most networks out of a run, but another copy of the seed may have its own."""
    if other and NETWORK in other and other.get(NETWORK_DIGEST) == files.get(NETWORK_DIGEST):
        return files | {NETWORK: other[NETWORK]}
    return files


def duration(minutes: int) -> str:
    return f"{minutes} min" if minutes < 120 else f"{minutes / 60:,.1f} h"


def _seeds(count: int) -> str:
    return f"{count:,} seed{'s' * (count != 1)}"
