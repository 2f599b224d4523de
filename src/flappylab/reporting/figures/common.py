"""Figures that suit any runs."""

import numpy as np
from matplotlib.figure import Figure

from flappylab.reporting.chapters import Chapter
from flappylab.reporting.figures import style
from flappylab.reporting.figures.registry import figure


@figure("compared")
def compared(chapter: Chapter) -> Figure | None:
    if not chapter.results:
        return None
    canvas, panels = style.panels(2, height=2.8, sharey=True)
    for axes, clock in zip(panels, ("episodes", "frames"), strict=True):
        for result in chapter.results.values():
            style.draw_curve(axes, result.curve(clock), result.colour, result.label)  # type: ignore[arg-type]
        style.count_axis(axes, clock.capitalize())
    style.shared_score_axis(panels)
    return canvas


@figure("final-scores")
def final_scores(chapter: Chapter) -> Figure | None:
    """A column of dots for each experiment's seeds, with a bar at their median."""
    if not (groups := list(chapter.tallies.values())):
        return None
    canvas, (axes,) = style.panels()
    for index, (_, colour, tallies) in enumerate(groups):
        scores = [tally.score for tally in tallies]
        places = index + style.jitter(len(scores))
        axes.plot(places, scores, "o", color=style.colour(colour), clip_on=False, ms=3, alpha=0.75)
        axes.hlines(np.median(scores), index - 0.3, index + 0.3, color="black", linewidth=1)
    width = max(100 // len(groups) - 2, 8)
    labels = [style.wrapped(label, width) for label, *_ in groups]
    axes.set_xticks(range(len(groups)), labels, fontsize=7)
    axes.grid(axis="x", visible=False)
    style.score_axis(axes)
    return canvas
