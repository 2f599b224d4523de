"""The figures of agents with a network."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, LogLocator, NullFormatter
from numpy.typing import NDArray

from flappylab.reporting.chapters import Chapter
from flappylab.reporting.curves import Curve
from flappylab.reporting.figures import style
from flappylab.reporting.figures.registry import figure
from flappylab.reporting.study import Faithful
from flappylab.runs.folder import seed_name

LOGGED = {"loss": "Loss", "mean_q": "Mean of the higher Q", "epsilon": "ε"}


@figure("preprocessing")
def preprocessing(_: Chapter) -> Figure:
    """The one figure that draws the game, by the code that defines a frame."""
    from flappylab.game.pilot import scene  # Numba and pygame are slow to import
    from flappylab.game.screen import pixel_screen, preprocessing_steps

    screen = pixel_screen(*scene())
    titles = ("Screen, 288×404", "Grey", "Resized to 80×80, and rescaled")
    grey, _resized, frame = preprocessing_steps(screen, anti_aliasing=False)
    pictures: list[NDArray[Any]] = [screen, grey, frame]
    canvas, panels = style.panels(len(titles), height=2.1)
    for axes, title, picture in zip(panels, titles, pictures, strict=True):
        axes.imshow(picture.swapaxes(0, 1), "gray", vmin=0, vmax=1, interpolation="none")
        axes.set_title(title)
        axes.set_axis_off()
    return canvas


@figure("learning")
def learning(chapter: Chapter) -> Figure | None:
    if not (results := chapter.having("checks.csv")):
        return None
    canvas, (training, checks) = style.panels(2, height=3, sharey=True)
    for result in results:
        style.draw_curve(training, result.curve("frames"), result.colour, result.label)
        style.draw_curve(checks, result.checks(), result.colour)
    for axes, title in (
        (training, "While training, with exploration"),
        (checks, "Short evaluations"),
    ):
        axes.set_title(title)
        _steps_axis(axes)
    for score in _published_scores(chapter):
        checks.axhline(score, **style.published())
    style.shared_score_axis([training, checks])
    return canvas


@figure("score-by-steps")
def score_by_steps(chapter: Chapter) -> Figure | None:
    """The short evaluations, on an axis that reaches the longest budget of the study."""
    if not (results := chapter.having("checks.csv")):
        return None
    canvas, (axes,) = style.panels(height=3)
    for result in results:
        style.draw_curve(axes, result.checks(), result.colour, result.label)
    for score in _published_scores(chapter):
        axes.axhline(score, **style.published(f"Published score, {score:g}"))
    study = chapter.study
    if steps := study.settings.get("steps"):
        axes.axvline(
            steps,
            **style.published(f"Published budget, {steps:,} steps", ":"),
        )
    budgets = [faithful.settings.get("steps", steps or 1) for faithful in study.faithful.values()]
    style.log_count_axis(axes, "Training steps", ticks=(1, 3))
    axes.set_xlim(right=1.1 * max([*budgets, axes.dataLim.x1, 1]))
    style.score_axis(axes)
    return canvas


@figure("episode-reward")
def episode_reward(chapter: Chapter) -> Figure | None:
    """The mean reward of the training episodes, under the plateaus of the published run."""
    if not (results := chapter.having("blocks.csv")):
        return None
    canvas, (axes,) = style.panels(height=2.8)
    for result in results:
        logs = result.run.tables("blocks.csv")
        # A last block of a few episodes would only add noise.
        count = min((log.episodes == log.episodes.max()).sum() for log in logs)
        rewards = np.array([log.mean_reward[:count] for log in logs])
        curve = Curve(logs[0].episodes[:count].cumsum().to_numpy(float), rewards)
        style.draw_curve(axes, curve, result.colour, result.label)
        for plateau in chapter.study.faithful.get(result.name, Faithful()).plateaus:
            for reward in set(plateau.reward):
                line = style.published("Plateaus of the published run")
                axes.plot(plateau.episodes, [reward] * len(plateau.episodes), **line)
    style.count_axis(axes, "Episodes")
    axes.set_ylabel("Mean reward of an episode")
    return canvas


@figure("training")
def training(chapter: Chapter) -> Figure | None:
    if not (results := chapter.having("training.csv")):
        return None
    canvas, panels = style.panels(len(LOGGED))
    for result in results:
        logs = result.run.tables("training.csv")
        steps = min((log.step.to_numpy(float) for log in logs), key=len)
        for axes, column in zip(panels, LOGGED, strict=True):
            seeds = [
                np.interp(steps, log.step, log[column]) if len(steps) else steps for log in logs
            ]
            style.draw_curve(axes, Curve(steps, np.array(seeds)), result.colour, result.label)
    for axes, label in zip(panels, LOGGED.values(), strict=True):
        axes.set_ylabel(label)
        _steps_axis(axes)
    if panels[0].dataLim.y1 > 0:
        panels[0].set_yscale("log")
        low, high = panels[0].get_ylim()
        panels[0].yaxis.set(
            major_locator=LogLocator(subs=(1,) if high > 100 * low else (1, 2, 5)),
            major_formatter=FormatStrFormatter("%g"),
            minor_formatter=NullFormatter(),
        )
    _tame_spikes(panels[1])
    panels[-1].set_ylim(bottom=0)
    return canvas


def _steps_axis(axes: Axes) -> None:
    """Logarithmic if a long run would squeeze a short one against the edge."""
    ends = [value for line in axes.lines for value in np.asarray(line.get_xdata())[-1:]]
    if ends and max(ends) > 5 * min(ends):
        style.log_count_axis(axes, "Steps")
    else:
        style.count_axis(axes, "Steps")


def _tame_spikes(axes: Axes) -> None:
    """The first updates can send Q far above where it settles, which would flatten the curves."""
    ends = [abs(value) for line in axes.lines for value in np.asarray(line.get_ydata())[-1:]]
    if axes.dataLim.y1 > 10 * max([*ends, 1]):
        axes.set_yscale("symlog", linthresh=1)
        axes.autoscale_view()
        axes.yaxis.set_major_formatter(FormatStrFormatter("%g"))


@figure("games")
def games(chapter: Chapter) -> Figure | None:
    """The median seed's final evaluation, game by game, as the article plots it."""
    if not (results := chapter.having("evaluation.csv")):
        return None
    canvas, panels = style.panels(len(results), height=2.3, columns=2 if len(results) == 4 else 3)
    for axes, result in zip(panels, results, strict=True):
        seed = result.run.median_seed
        played = result.run.table(f"{seed_name(seed)}/evaluation.csv")
        axes.plot(played.episode, played.score, color=style.colour(result.colour), linewidth=0.8)
        if len(capped := played[played.capped > 0]):
            axes.plot(capped.episode, capped.score, "k^", markersize=3, label="Capped")
        if published := chapter.study.faithful.get(result.name, Faithful()).score:
            axes.axhline(published, **style.published())
        axes.set(title=f"{style.wrapped(result.label)}\nseed {seed}", ylabel="Score (pipes)")
        axes.set_ylim(bottom=0)
        style.count_axis(axes, "Evaluation game")
    return canvas


def _published_scores(chapter: Chapter) -> set[float]:
    faithful = chapter.study.faithful.items()
    return {run.score for name, run in faithful if run.score and name in chapter.results}
