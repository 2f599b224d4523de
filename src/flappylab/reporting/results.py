"""A run's files as arrays and curves."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from flappylab.errors import FlappyError
from flappylab.game.episodes import pipes_per_crash
from flappylab.reporting.curves import Clock, Curve, learning_curve
from flappylab.reporting.statistics import Floats, convergence
from flappylab.runs.assessments import Assessment
from flappylab.runs.folder import Run, seed_name
from flappylab.runs.logs import Blocks
from flappylab.runs.outline import training_blocks


@dataclass(frozen=True)
class Result:
    name: str
    run: Run
    colour: int = 0  # its place in its study, whatever else is trained
    departures: list[str] = field(default_factory=list)  # from the published settings
    assessments: list[Assessment] = field(default_factory=list)  # of the stored policies

    @property
    def label(self) -> str:
        return self.run.label + " (variant)" * bool(self.departures)

    @property
    def scores(self) -> list[float]:
        return [tally.score for tally in self.run.tallies]

    @cached_property
    def blocks(self) -> list[Blocks]:
        """For each seed, its training episodes; in blocks of one, unless its log has larger."""
        settings = self.run.settings
        return [training_blocks(settings, self.run.reader(seed)) for seed in settings.seed_numbers]

    @property
    def frames(self) -> Floats:
        return np.array([blocks["frames"].sum() for blocks in self.blocks], float)

    @property
    def clock(self) -> Clock:
        """The one by which all its seeds end together."""
        return "episodes" if len({b["episodes"].sum() for b in self.blocks}) == 1 else "frames"

    def has(self, file: str) -> bool:
        return self.run.has(f"{seed_name(self.run.median_seed)}/{file}")

    def measure(self, name: str) -> Floats:
        if name == "convergence":
            return np.array(list(map(convergence, self.blocks)), float)
        if name == "best_reward":
            if not self.has("blocks.csv"):
                raise FlappyError(
                    f"{self.name}: the measure best_reward needs the setting log_block"
                )
            return np.array([log.best_reward.max() for log in self.run.tables("blocks.csv")])
        return np.array(self.scores)

    def curve(self, clock: Clock) -> Curve:
        if clock == "frames" and not self.run.settings.watching.logs_every_game:
            return self.checks()
        return learning_curve(self.blocks, clock)

    @property
    def cpu_seconds(self) -> list[int]:
        files = (self.run.reader(seed)("machine.json") for seed in self.run.settings.seed_numbers)
        return [json.loads(data)["cpu_seconds"] for data in files]

    def checks(self) -> Curve:
        """The short evaluations made during training, as far as every seed got."""
        logs = self.run.tables("checks.csv")
        count = min(map(len, logs))
        scores = [pipes_per_crash(log.pipes[:count], log.crashes[:count]) for log in logs]
        return Curve(logs[0].step[:count].to_numpy(float), np.array(scores, float))


def cut_to_equal(results: Sequence[Result], clock: Clock) -> tuple[int, list[list[Blocks]]]:
    """The least that any seed spent, and each run's seeds up to that."""
    least = min(int(blocks[clock].sum()) for result in results for blocks in result.blocks)
    return least, [[b[b[clock].cumsum() <= least] for b in result.blocks] for result in results]
