"""The package's 180 rays, with the whole-pixel rounding of the line clipping that it calls."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from flappylab.compiled import compiled
from flappylab.game.geometry import (
    BIRD_HEIGHT,
    BIRD_WIDTH,
    BIRD_X,
    GROUND_Y,
    HIGHEST_Y,
    PIPE_HEIGHT,
    PIPE_WIDTH,
    RAYS,
)
from flappylab.game.observations.features import exact_x, exact_y
from flappylab.game.physics import LOWEST_TILT, PAIRS, Game, Games

REACH = 196
NEAR = 32
EYE_X = BIRD_X + BIRD_WIDTH
HIGHEST_SHOWN_TILT = 20
GROUND = (0, int(GROUND_Y), 335, int(GROUND_Y) + 111)

_ANGLES = np.radians(np.arange(-90 - HIGHEST_SHOWN_TILT, 90 - LOWEST_TILT))
RAY_X, RAY_Y = REACH * np.cos(_ANGLES), REACH * np.sin(_ANGLES)

Box = tuple[int, int, int, int]  # left, top, right, bottom; all inclusive
Line = tuple[int, int, int, int]


@cache
def free_lengths() -> NDArray[np.float64]:
    """The length of a ray that hits nothing, by the bird's y - HIGHEST_Y and the ray's angle."""
    ys = np.minimum(np.arange(HIGHEST_Y, GROUND_Y)[:, None], GROUND_Y - BIRD_HEIGHT)
    eye_y = ys + BIRD_HEIGHT / 2
    x, y = RAY_X + EYE_X, np.minimum(RAY_Y + eye_y, GROUND_Y)
    # The package squares with C's pow, which now and then rounds unlike a multiplication.
    return np.sqrt(np.float_power(EYE_X - x, 2) + np.float_power(eye_y - y, 2))


@compiled
def observe_lidar(
    free: NDArray[np.float64],
    ray_step: int,
    gap: int,
    unit: float,
    games: Games,
    out: NDArray[np.float64],
) -> None:
    """The rays that `ray_step` skips are not cast, and read as empty space."""
    out.fill(REACH / unit)
    for index, game in enumerate(games):
        eye_y = exact_y(game) + BIRD_HEIGHT / 2
        first = first_ray(game)
        pairs = (_pipes(game, gap, 0), _pipes(game, gap, 1), _pipes(game, gap, 2))
        for ray in range(0, RAYS, ray_step):
            x, y = RAY_X[first + ray] + EYE_X, RAY_Y[first + ray] + eye_y
            line = (EYE_X, int(eye_y), int(x), int(y))
            # The package takes the first hit in this order, which is not always the nearest.
            for pair in range(PAIRS):
                upper, lower = pairs[pair]
                hit, hit_x, hit_y = _entry(upper, line)
                if not hit:
                    hit, hit_x, hit_y = _entry(lower, line)
                if hit:
                    break
            else:
                hit, hit_x, hit_y = _entry(GROUND, line)
            if hit:
                length = np.sqrt((EYE_X - hit_x) ** 2 + (eye_y - min(hit_y, GROUND_Y)) ** 2)
                out[index, ray] = length / unit
            else:
                out[index, ray] = free[game.y - HIGHEST_Y, first + ray] / unit


@compiled
def first_ray(game: Game) -> int:
    """Where the fan of rays starts in RAY_X and RAY_Y: it turns with the bird."""
    return HIGHEST_SHOWN_TILT - min(game.tilt, HIGHEST_SHOWN_TILT)


@compiled
def _pipes(game: Game, gap: int, pair: int) -> tuple[Box, Box]:
    left = int(exact_x(game.pair_x[pair]))
    right, top = left + PIPE_WIDTH - 1, game.gap_top[pair]
    bottom = top + gap
    return (left, top - PIPE_HEIGHT, right, top - 1), (
        left,
        bottom,
        right,
        bottom + PIPE_HEIGHT - 1,
    )


@compiled
def _entry(box: Box, line: Line) -> tuple[bool, int, int]:
    """Whether and where a line enters a box: Cohen-Sutherland, truncating as SDL does."""
    left, top, right, bottom = box
    x, y, end_x, end_y = line
    while not (
        max(x, end_x) < left or min(x, end_x) > right
        or max(y, end_y) < top or min(y, end_y) > bottom
    ):  # fmt: skip
        if y < top or y > bottom:
            edge = top if y < top else bottom
            x, y = x + int((end_x - x) * (edge - y) / (end_y - y)), edge
        elif x < left or x > right:
            edge = left if x < left else right
            x, y = edge, y + int((end_y - y) * (edge - x) / (end_x - x))
        else:
            return True, x, y
    return False, 0, 0
