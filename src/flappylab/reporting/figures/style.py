"""The look that all figures share."""

import io
import re
import textwrap
import warnings
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import wraps
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter, StrMethodFormatter
from numpy.typing import ArrayLike

from flappylab.errors import say
from flappylab.files import naming_errors
from flappylab.reporting.curves import Curve
from flappylab.reporting.statistics import Floats

WIDTH = 6.5  # inches: the paper's text width
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555")  # Okabe-Ito
DASHES = ("-", "--", ":", "-.")
SCORE = "Score (pipes per crash)"

STYLE = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "0.92",
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "text.parse_math": False,  # a $ in a user's label is a dollar
    "savefig.dpi": 200,
    "pdf.fonttype": 42,
    "pdf.compression": 0,  # zlib's builds give different bytes
}


class Canvas(Figure):
    def _repr_png_(self) -> bytes:
        """So that a notebook shows it without pyplot."""
        with _style():
            self.savefig(picture := io.BytesIO(), format="png", dpi=130)
        return picture.getvalue()


def styled[**Arguments, Drawn: Figure | None](
    draw: Callable[Arguments, Drawn],
) -> Callable[Arguments, Drawn]:
    """Draw in the shared style, and give the figure one legend for all its panels."""

    @wraps(draw)
    def with_legend(*arguments: Arguments.args, **options: Arguments.kwargs) -> Drawn:
        with _style():
            figure = draw(*arguments, **options)
            if isinstance(figure, Figure):
                _add_legend(figure)
        return figure

    return with_legend


def panels(
    count: int = 1, height: float = 2.5, columns: int = 3, **shared: Any
) -> tuple[Figure, list[Axes]]:
    columns = min(columns, count)
    rows = -(-count // columns)
    figure = Canvas((WIDTH, height * rows), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]


def save(figure: Figure, stem: Path) -> None:
    """As PNG and PDF, with no date or version in them."""
    with _style(), naming_errors(stem), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure.savefig(stem.with_suffix(".png"), metadata={"Software": None})
        figure.savefig(
            stem.with_suffix(".pdf"),
            metadata=dict.fromkeys(["CreationDate", "Creator", "Producer"]),
        )
    codes = re.findall(r"Glyph (\d+)", " ".join(str(warning.message) for warning in caught))
    if letters := "".join(dict.fromkeys(chr(int(code)) for code in codes)):
        say(f"warning: the figures' font lacks {letters}, so {stem.name}.png shows boxes")


def _style() -> AbstractContextManager[None]:
    return mpl.style.context(["default", STYLE])


def _add_legend(figure: Figure) -> None:
    lines = {str(line.get_label()): line for axes in figure.axes for line in axes.lines}
    named = {label: line for label, line in lines.items() if not label.startswith("_child")}
    if named and not figure.legends:
        figure.legend(
            named.values(),
            [wrapped(label, 36) for label in named],
            loc="outside lower center",
            ncols=min(len(named), 4 if max(map(len, named)) < 25 else 3),
        )


def published(label: str = "Published", linestyle: str = "--") -> dict[str, Any]:
    """The look of a line that marks a published value."""
    return {"color": "black", "linestyle": linestyle, "linewidth": 0.9, "label": label, "zorder": 4}


def jitter(count: int) -> Floats:
    """Offsets that keep the seeds' dots apart."""
    return np.linspace(-0.25, 0.25, count + 2)[1:-1]


def wrapped(label: str, width: int = 28) -> str:
    return textwrap.fill(label, width, max_lines=3, placeholder="…")


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def count_axis(axes: Axes, label: str) -> None:
    axes.set_xlabel(label)
    axes.set_xlim(left=0)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))


def log_count_axis(axes: Axes, label: str, ticks: Sequence[int] = (1,)) -> None:
    axes.set(xscale="log", xlabel=label)
    axes.xaxis.set(
        major_locator=LogLocator(subs=ticks),
        major_formatter=EngFormatter(sep=""),
        minor_formatter=NullFormatter(),
    )


def score_axis(axes: Axes, label: str = SCORE) -> None:
    """Logarithmic above 1 and linear below, so that a score of 0 has a place."""
    axes.set_yscale("symlog", linthresh=1, linscale=0.4)
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    top = max(axes.dataLim.y1 * 1.4, 1.4)
    if top < 100:  # decades alone would leave too few ticks to read a score by
        axes.set_yticks([0, 1, 2, 5, 10, 20, 50])
    axes.set_ylim(0, top)
    axes.set_ylabel(label)


def shared_score_axis(row: list[Axes], label: str = SCORE) -> None:
    score_axis(max(row, key=lambda axes: axes.dataLim.y1), "")
    for axes in row[::3]:
        axes.set_ylabel(label)


def decades(axes: Axes, label: str = SCORE) -> None:
    """The same scale along x, from the decade of the lowest score."""
    low, high = axes.dataLim.intervalx
    axes.set_xscale("symlog", linthresh=1, linscale=0.4, subs=range(2, 10))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.set_xlim(10 ** np.floor(np.log10(low)) if low >= 1 else 0, max(high * 1.4, 1.4))
    axes.set_xlabel(label)


def draw_seeds(axes: Axes, row: int, scores: ArrayLike) -> None:
    """A row of dots, with a bar at their median."""
    places = row + jitter(np.size(scores))
    axes.plot(
        scores,
        places,
        "o",
        color=colour(0),
        ms=3,
        mew=0,
        alpha=0.7,
        clip_on=False,
        label="One seed",
    )
    median = np.median(np.asarray(scores))
    # Drawn under the seeds' dots, so that it hides none of them.
    axes.plot(median, row, "k|", markersize=11, markeredgewidth=1.2, zorder=1.9, label="Median")


def name_rows(axes: Axes, labels: Sequence[str]) -> None:
    axes.set_yticks(range(len(labels)), [wrapped(label, 50) for label in labels], fontsize=7.5)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.grid(axis="y", visible=False)


def draw_curve(axes: Axes, curve: Curve, index: int, label: str | None = None) -> None:
    """The seeds' median as a line, and their range as a band."""
    band = curve.seeds.min(axis=0), curve.seeds.max(axis=0)
    axes.fill_between(curve.x, *band, color=colour(index), alpha=0.16, linewidth=0)
    dash = DASHES[index // len(COLOURS) % len(DASHES)]
    marker = "o" if len(curve.x) < 10 else None
    median = np.median(curve.seeds, axis=0)
    axes.plot(
        curve.x,
        median,
        color=colour(index),
        linestyle=dash,
        marker=marker,
        markersize=3,
        label=label,
        zorder=3 - index / 1000,  # a continued run must not hide the one that it continues
    )
