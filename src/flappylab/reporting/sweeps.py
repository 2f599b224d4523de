"""A sweep's table, and the one-line answers that contrasts of its points give."""

from collections.abc import Mapping, Sequence

import numpy as np

from flappylab.reporting import statistics
from flappylab.reporting.results import Result
from flappylab.reporting.study import Contrast
from flappylab.reporting.tables import Row, shown
from flappylab.runs.outline import Outline
from flappylab.settings.layers import as_written

EFFECTS = {
    statistics.REPRODUCED: "raises the score",
    statistics.NOT_REPRODUCED: "lowers the score",
    statistics.INCONCLUSIVE: "makes no clear difference",
}


def point_label(point: Outline) -> str:
    """Each swept setting by the last part of its key, but for those that are null."""
    named = [f"{key.split('.')[-1]} {value}" for key, value in point.swept.items()]
    return ", ".join([text for text in named if not text.endswith(" null")] or named)


def sweep_rows(points: Sequence[Outline]) -> list[Row]:
    return [
        {
            **point.swept,
            "Seeds": len(point.seeds),
            "Frames": int(np.median([seed.frames for seed in point.seeds])),
            "Median": float(np.median(point.scores)),
            "IQM": statistics.interquartile_mean(point.scores),
            "Mean": float(np.mean(point.scores)),
            "P(beats the first)": None
            if point is points[0]
            else statistics.chance_of_beating(point.scores, points[0].scores),
        }
        for point in points
    ]


def answer(contrast: Contrast, sweeps: Mapping[str, Result]) -> str:
    sweep = sweeps.get(contrast.sweep)
    points = sweep.run.outlines if sweep else []
    changed, baseline = _find(points, contrast.point), _find(points, contrast.against)
    if not (sweep and changed and baseline):
        return f"{contrast.change} was not run."
    chance = statistics.chance_of_beating(changed.scores, baseline.scores)
    before, after = (shown(float(np.median(point.scores))) for point in (baseline, changed))
    note = f" The sweep is a variant ({'; '.join(sweep.departures)})." * bool(sweep.departures)
    return (
        f"{contrast.change} {EFFECTS[statistics.comparison_verdict(chance)]}: "
        f"the median goes from {before} to {after}, P = {shown(chance)}.{note}"
    )


def _find(points: Sequence[Outline], wanted: Mapping[str, object]) -> Outline | None:
    """The first point with these values."""
    pairs = {key: as_written(value) for key, value in wanted.items()}.items()
    return next((point for point in points if pairs <= point.swept.items()), None)
