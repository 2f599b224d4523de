"""Observations that are a few numbers: the classic game's state and the package's 12 features."""

import numpy as np
from numpy.typing import NDArray

from flappylab.compiled import compiled
from flappylab.game.geometry import (
    BIRD_HEIGHT,
    GROUND_Y,
    PIPE_SPEED,
    PIPE_WIDTH,
    SCREEN_HEIGHT,
    SCREEN_WIDTH,
    TOP_SPEED,
)
from flappylab.game.physics import LOWEST_TILT, PAIRS, RECYCLED_PAIR_X, Game, Games

RECYCLED_FRACTION = SCREEN_WIDTH + PIPE_WIDTH + SCREEN_WIDTH * 0.2 - RECYCLED_PAIR_X


@compiled
def exact_x(x: int) -> float:
    """A pair's x in the package. Recycled pairs, the ones off the 4 px grid, carry 0.6 px."""
    return x + RECYCLED_FRACTION if x % PIPE_SPEED else float(x)


@compiled
def exact_y(game: Game) -> float:
    return min(float(game.y), GROUND_Y - BIRD_HEIGHT)


@compiled
def observe_state(games: Games, out: NDArray[np.int64]) -> None:
    """y, speed, then each pair's x and gap top; 0, 0 while there is no third pair."""
    for index, game in enumerate(games):
        out[index, 0], out[index, 1] = game.y, game.speed
        for pair in range(PAIRS):
            out[index, 2 + 2 * pair] = game.pair_x[pair] if game.gap_top[pair] else 0
            out[index, 3 + 2 * pair] = game.gap_top[pair]


@compiled
def observe_features(gap: int, normalised: bool, games: Games, out: NDArray[np.float64]) -> None:
    width, height = (SCREEN_WIDTH, SCREEN_HEIGHT) if normalised else (1, 1)
    speed, tilt = (TOP_SPEED, -LOWEST_TILT) if normalised else (1, 1)
    per_height = 1 / height  # exact, as it is a power of two
    for index, game in enumerate(games):
        for pair in range(PAIRS):
            x, top = exact_x(game.pair_x[pair]), game.gap_top[pair]
            hidden = x > SCREEN_WIDTH
            out[index, 3 * pair] = min(x, SCREEN_WIDTH) / width
            out[index, 3 * pair + 1] = (0 if hidden else top) * per_height
            out[index, 3 * pair + 2] = (SCREEN_HEIGHT if hidden else top + gap) * per_height
        out[index, 9] = exact_y(game) * per_height
        out[index, 10] = game.speed / speed
        out[index, 11] = game.tilt / tilt
