"""The two figures of any comparison."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullFormatter

from flappylab.reporting.curves import Clock, Curve
from flappylab.reporting.figures import style

MOST_CURVES = 28  # as many as there are colours and dashes


@style.styled
def curves(labels: Sequence[str], lines: Sequence[Curve], clock: Clock) -> Figure:
    shown = list(zip(labels, lines, strict=True))[:MOST_CURVES]
    figure, (axes,) = style.panels(height=2.8 + 0.06 * len(shown))
    for index, (label, curve) in enumerate(shown):
        style.draw_curve(axes, curve, index, label)
    style.count_axis(axes, f"Training {clock}")
    ends = [curve.x[-1] for _, curve in shown if len(curve.x)]
    if ends and max(ends) > 10 * min(ends):  # the short run would be a sliver
        axes.set(xscale="log", xlim=(axes.dataLim.x0, None))
        axes.xaxis.set(major_formatter=EngFormatter(sep=""), minor_formatter=NullFormatter())
    style.score_axis(axes)
    return figure


@style.styled
def seed_dots(labels: Sequence[str], scores: Sequence[Sequence[float]], title: str = "") -> Figure:
    """A row of dots for each run's seeds, with a bar at their median."""
    figure, (axes,) = style.panels(height=min(0.75 + 0.22 * len(labels), 60))
    for index, seeds in enumerate(scores):
        places = index + style.jitter(len(seeds))
        axes.plot(
            seeds, places, "o", color=style.colour(0), markersize=2.2, alpha=0.7, clip_on=False
        )
        axes.vlines(np.median(seeds), index - 0.36, index + 0.36, color="black", linewidth=1.1)
    axes.set_yticks(
        range(len(labels)), [style.wrapped(label, 80) for label in labels], fontsize=6.5
    )
    axes.set_title(style.wrapped(title, 60))
    axes.invert_yaxis()
    axes.grid(axis="y", visible=False)
    style.decades(axes)
    return figure
