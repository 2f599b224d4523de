"""The figures of the two DQN studies."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.ticker import FormatStrFormatter, LogLocator, NullFormatter
from numpy.typing import NDArray

from flappylab.reporting import style
from flappylab.reporting.results import Curve, Result, read_table
from flappylab.reporting.study import Faithful, Study
from flappylab.runs.folder import seed_name

LOGGED = {"loss": "Loss", "mean_q": "Mean of the higher Q", "epsilon": "ε"}


def draw(folder: Path, study: Study, results: list[Result]) -> None:
    _learning(folder / "learning", study, results)
    _training(folder / "training", results)
    if study.takes == "pixels":
        _final_games(folder / "games", study, results)


def preprocessing(stem: Path) -> None:
    """The one figure that draws the game, by the code that defines a frame."""
    from flappylab.game.pilot import scene  # Numba and pygame are slow to import
    from flappylab.game.screen import pixel_screen, preprocessing_steps

    screen = pixel_screen(*scene())
    titles = ("Screen, 288×404", "Grey", "Resized to 80×80", "Rescaled to 0…1")
    pictures: list[NDArray[Any]] = [screen, *preprocessing_steps(screen, anti_aliasing=False)]
    with style.figure(stem, len(titles), height=2.1, columns=4) as panels:
        for axes, title, picture in zip(panels, titles, pictures, strict=True):
            axes.imshow(picture.swapaxes(0, 1), "gray", vmin=0, vmax=1, interpolation="none")
            axes.set_title(title)
            axes.set_axis_off()


def _learning(stem: Path, study: Study, results: list[Result]) -> None:
    with style.figure(stem, panels=2, height=3, sharey=True) as (training, checks):
        for index, result in enumerate(results):
            style.draw_curve(training, result.curve(by_frames=True), index, result.label)
            style.draw_curve(checks, result.checks(), index)
        for score in {faithful.score for faithful in study.faithful.values() if faithful.score}:
            checks.axhline(score, **style.PUBLISHED)
        for axes, title in (
            (training, "While training, with exploration"),
            (checks, "Short evaluations"),
        ):
            axes.set_title(title)
            style.count_axis(axes, "Steps")
        style.shared_score_axis([training, checks])


def _training(stem: Path, results: list[Result]) -> None:
    with style.figure(stem, len(LOGGED)) as panels:
        for index, result in enumerate(results):
            logs = result.tables("training.csv")
            steps = min((log.step.to_numpy() for log in logs), key=len)
            for axes, column in zip(panels, LOGGED, strict=True):
                seeds = [
                    np.interp(steps, log.step, log[column]) if len(steps) else steps for log in logs
                ]
                style.draw_curve(axes, Curve(steps, np.array(seeds)), index, result.label)
        for axes, label in zip(panels, LOGGED.values(), strict=True):
            axes.set_ylabel(label)
            style.count_axis(axes, "Steps")
        if panels[0].dataLim.y1 > 0:
            panels[0].set_yscale("log")
            low, high = panels[0].get_ylim()
            panels[0].yaxis.set(
                major_locator=LogLocator(subs=(1,) if high > 100 * low else (1, 2, 5)),
                major_formatter=FormatStrFormatter("%g"),
                minor_formatter=NullFormatter(),
            )
        panels[-1].set_ylim(bottom=0)


def _final_games(stem: Path, study: Study, results: list[Result]) -> None:
    columns = 2 if len(results) == 4 else 3
    with style.figure(stem, len(results), height=2.3, columns=columns) as panels:
        for index, (axes, result) in enumerate(zip(panels, results, strict=True)):
            seed = result.run.median_seed
            games = read_table(result.run.folder / seed_name(seed) / "evaluation.csv")
            axes.plot(games.episode, games.score, color=style.colour(index), linewidth=0.8)
            if len(capped := games[games.capped > 0]):
                axes.plot(capped.episode, capped.score, "k^", markersize=3, label="Capped")
            if published := study.faithful.get(result.name, Faithful()).score:
                axes.axhline(published, **style.PUBLISHED)
            axes.set(title=f"{style.wrapped(result.label)}\nseed {seed}", ylabel="Score (pipes)")
            axes.set_ylim(bottom=0)
            style.count_axis(axes, "Evaluation game")
