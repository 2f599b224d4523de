"""Runs set against a baseline: one table, two figures and a sentence for each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from flappylab.files import write_file
from flappylab.reporting import statistics, summaries
from flappylab.reporting.curves import Clock, Curve, learning_curve
from flappylab.reporting.figures import comparing, style
from flappylab.reporting.macros import Macros
from flappylab.reporting.sweeps import point_label
from flappylab.reporting.tables import (
    Row,
    flat,
    markdown,
    plain_table,
    shown,
    write_csv,
    write_table,
)
from flappylab.runs.outline import Outline, outlines_json
from flappylab.settings.layers import changes

WINDOWS = 25  # of a curve; an outline's blocks are too coarse for more
MOST_CHANGES = 4  # that a sentence lists
OUTLINES = "outlines.json"
VERDICTS = {
    statistics.REPRODUCED: "enough to tell that it is better",
    statistics.NOT_REPRODUCED: "enough to tell that it is worse",
    statistics.INCONCLUSIVE: "too few to tell whether it is better or worse",
}


@dataclass(frozen=True, repr=False)
class Comparison:
    outlines: Sequence[Outline]  # the baseline comes first

    @property
    def table(self) -> pd.DataFrame:
        """A row for each run: its final scores, and P, the chance of beating the baseline."""
        return pd.DataFrame(flat(self._rows))

    @cached_property
    def figure(self) -> Figure:
        """The learning curves."""
        return comparing.curves(self._labels, self._curves, self._clock)

    @cached_property
    def scores_figure(self) -> Figure:
        """Each seed's final score."""
        return comparing.seed_dots(self._labels, [outline.scores for outline in self.outlines])

    @property
    def sentences(self) -> list[str]:
        baseline, *others = self.outlines
        return [_sentence(other, baseline) for other in others] or [
            "It has no baseline to be compared with."
        ]

    def save(self, folder: str | Path) -> None:
        """Write the figures, the tables and the sentences."""
        folder, named = Path(folder), list(zip(self._labels, self.outlines, strict=True))
        folder.mkdir(parents=True, exist_ok=True)
        style.save(self.figure, folder / "curves")
        style.save(self.scores_figure, folder / "final-scores")
        write_table(folder / "table", self._rows)
        curves = zip(self._labels, self._curves, strict=True)
        write_csv(
            folder / "curves.csv",
            [{"run": label, **row} for label, c in curves for row in c.rows(self._clock)],
        )
        finals: list[Row] = [
            {
                "run": label,
                "seed": seed.seed,
                "score": seed.final.score,
                "pipes": seed.final.pipes,
                "crashes": seed.final.crashes,
            }
            for label, outline in named
            for seed in outline.seeds
        ]
        write_csv(folder / "final-scores.csv", finals)
        write_file(
            folder / "summary.md", "\n".join(f"{markdown(s)}\n" for s in self.sentences).encode()
        )
        write_file(folder / OUTLINES, outlines_json(self.outlines))
        self._macros(folder.resolve().name).write(folder / "macros.tex")

    def __repr__(self) -> str:
        return "\n\n".join([plain_table(self._rows), *self.sentences])

    @cached_property
    def _labels(self) -> list[str]:
        """Runs with one description are told apart by their settings, or else by a number."""
        labels = [point_label(o) if o.swept else o.label for o in self.outlines]
        if self.outlines[0].swept and self.outlines[0].label != self.outlines[-1].label:
            labels[0] = f"{self.outlines[0].label}: {labels[0]}"
        for index, (label, outline) in enumerate(
            zip(labels[1:], self.outlines[1:], strict=True), 1
        ):
            if label in labels[:index]:
                changed = _changes(outline, self.outlines[labels.index(label)])
                told = ", ".join(f"{key} {ours}" for key, (ours, _) in changed.items())
                labels[index] = f"{label}, {told}" if told else label
                labels[index] += f" ({index + 1})" * (labels[index] in labels[:index])
        return labels

    @cached_property
    def _rows(self) -> list[Row]:
        baseline = self.outlines[0]
        rows: list[Row] = []
        for label, outline in zip(self._labels, self.outlines, strict=True):
            spread = summaries.spread([seed.final for seed in outline.seeds])
            chance = statistics.chance_of_beating(outline.scores, baseline.scores)
            columns = {key: spread[key] for key in ("Seeds", "Median", "Lowest", "Highest")}
            rows.append({"Run": label, **columns, "P": None if outline is baseline else chance})
        return rows

    @cached_property
    def _clock(self) -> Clock:
        """Episodes, if every seed had the same number of them to spend."""
        counts = {int(seed.blocks["episodes"].sum()) for o in self.outlines for seed in o.seeds}
        has_steps = any(o.settings and o.settings.step_budget for o in self.outlines)
        return "episodes" if len(counts) == 1 and not has_steps else "frames"

    @cached_property
    def _curves(self) -> list[Curve]:
        seeds = ([seed.blocks for seed in outline.seeds] for outline in self.outlines)
        return [learning_curve(blocks, self._clock, WINDOWS) for blocks in seeds]

    def _macros(self, name: str) -> Macros:
        macros, (baseline, *others) = Macros(), self._rows
        rows = [
            {**row, "sentence": text} for row, text in zip(others, self.sentences, strict=False)
        ]
        keys = (
            [name] if len(rows) == 1 else [f"{name}/{number}" for number in range(1, len(rows) + 1)]
        )
        macros.add_rows("", {f"{name}/baseline": baseline, **dict(zip(keys, rows, strict=True))})
        return macros


def as_published(outline: Outline) -> Outline:
    return replace(outline, label=f"{outline.label} (published)")


def _changes(outline: Outline, baseline: Outline) -> dict[str, list[str]]:
    if not (outline.settings and baseline.settings):
        pairs = {
            key: [value, baseline.swept.get(key, value)] for key, value in outline.swept.items()
        }
        return {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}
    return changes(outline.settings, baseline.settings)


def _spelled(value: str) -> str:
    """A whole number as a sentence has it."""
    return f"{int(value):,}".replace("-", "−") if value.removeprefix("-").isdecimal() else value


def _sentence(outline: Outline, baseline: Outline) -> str:
    ours, theirs = outline.settings, baseline.settings
    changed = [
        f"{key} from {_spelled(old)} to {_spelled(new)}"
        for key, (new, old) in _changes(outline, baseline).items()
    ]
    if ours and theirs and ours.family != theirs.family:
        change = f"Using “{outline.label}” in place of “{baseline.label}”"
    elif changed:
        more = f" and {len(changed) - MOST_CHANGES} more" * (len(changed) > MOST_CHANGES)
        change = f"Changing {', '.join(changed[:MOST_CHANGES])}{more}"
    else:
        change = "With the same settings, this run"
    before, after = (shown(float(np.median(side.scores))) for side in (baseline, outline))
    chance = statistics.chance_of_beating(outline.scores, baseline.scores)
    value, low, high = map(shown, chance)
    if ours and theirs and ours.setup.game != theirs.setup.game:
        after += ", in another game"
    return (
        f"{change} takes the median score from {before} to {after}; "
        f"a random seed of it beats a random seed of the baseline with probability {value} "
        f"(95% interval {low} to {high}), and the seeds, {len(outline.seeds)} and "
        f"{len(baseline.seeds)}, are {VERDICTS[statistics.comparison_verdict(chance)]}."
    )
