"""Learning curves: each seed's score in windows of its training."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from flappylab.reporting.statistics import Floats, window_scores
from flappylab.reporting.tables import Row
from flappylab.runs.logs import Blocks

Clock = Literal["episodes", "frames"]


@dataclass(frozen=True)
class Curve:
    x: Floats
    seeds: Floats  # [seed, x]

    def rows(self, clock: Clock) -> list[Row]:
        """The seeds' median, and their range as the band."""
        columns = np.median(self.seeds, axis=0), self.seeds.min(axis=0), self.seeds.max(axis=0)
        return [
            {clock: round(x), "score": score, "lowest": lowest, "highest": highest}
            for x, score, lowest, highest in np.column_stack([self.x, *columns]).tolist()
        ]


def learning_curve(seeds: Sequence[Blocks], clock: Clock, windows: int = 50) -> Curve:
    """As far as every seed got."""
    clocks = [blocks[clock].cumsum() for blocks in seeds]
    end = min(times[-1] if len(times) else 0 for times in clocks)
    edges = np.unique(np.linspace(0, end, windows + 1).round())
    cuts = [np.searchsorted(times, edges, side="right") for times in clocks]
    scores = np.array(
        [window_scores(blocks, at[:-1], at[1:]) for blocks, at in zip(seeds, cuts, strict=True)]
    )
    full = ~np.isnan(scores).any(axis=0)
    return Curve(((edges[:-1] + edges[1:] + 1) / 2)[full], scores[:, full])
