"""Where a table crashes, by the step in height between the two gaps that the bird is among."""

import numpy as np
from numpy.typing import NDArray

from flappylab.agents.tabular.grid import CLEARED_X, PASSED_X, WIDEST_STEP, Grid
from flappylab.agents.tabular.learning import Table, would_flap
from flappylab.compiled import compiled
from flappylab.game.course import Course
from flappylab.game.physics import Game, restart, step
from flappylab.game.rules import Rules

OUTCOMES = ("passed", "crashed_entering", "crashed_leaving")


@compiled
def crash_sites(
    game: Game, rules: Rules, course: Course, grid: Grid, q: Table, frames: int
) -> NDArray[np.int64]:
    """Counts by [step + WIDEST_STEP, outcome]. A step counts from when the article's agent turns
    to its second gap: it may then crash leaving the first pair, or entering or inside the second.
    """
    counts = np.zeros((2 * WIDEST_STEP + 1, len(OUTCOMES)), np.int64)
    restart(game, rules, course)
    site = -1  # a game's first gap follows no other
    for _ in range(frames):
        before = game.pair_x[0]
        step(game, rules, course, would_flap(game, grid, q))
        if game.crashed:
            if site >= 0:
                counts[site, 2 if game.pair_x[0] > CLEARED_X and before <= PASSED_X else 1] += 1
            restart(game, rules, course)
            site = -1
        elif game.pair_x[0] <= PASSED_X < before:
            if site >= 0:
                counts[site, 0] += 1
            site = game.gap_top[1] - game.gap_top[0] + WIDEST_STEP
    return counts
