"""Our strongest agents beside the best published ones."""

from matplotlib.figure import Figure

from flappylab.reporting.chapters import Chapter
from flappylab.reporting.figures import style
from flappylab.reporting.figures.registry import figure
from flappylab.reporting.records import lower_bounds, proved_seeds


@figure("records")
def records(chapter: Chapter) -> Figure | None:
    if not (results := list(chapter.results.values())):
        return None
    canvas, (axes,) = style.panels(height=0.9 + 0.35 * len(results))
    for index, result in enumerate(results):
        bounds = lower_bounds(result)
        places = index + style.jitter(len(bounds))
        axes.plot(bounds, places, "o", color=style.colour(0), ms=3.5, label="Our seeds")
        if proofs := proved_seeds(result):
            note, place = f"{proofs} certified never to crash", (min(bounds), index)
            axes.annotate(note, place, (-6, 0), textcoords="offset points", ha="right", va="center")
        if record := chapter.study.records.get(result.name):
            axes.plot(record.published, index, "kD", ms=4, label="Best published")
    axes.set_yticks(range(len(results)), [style.wrapped(result.label) for result in results])
    axes.set_ylim(len(results) - 0.5, -0.5)
    style.decades(axes, "Pipes per crash (ours as 95% lower bounds)")
    return canvas
