"""A game's definition as one record that compiled code reads, with its table of collisions."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flappylab.game import sprites
from flappylab.game.definitions import Definition
from flappylab.game.geometry import (
    BIRD_HEIGHT,
    BIRD_WIDTH,
    GAP,
    PIPE_HEIGHT,
    PIPE_WIDTH,
    WIDEST_GAP,
)

type Rules = Any  # a record of dtype RULES

OVERLAP_COLUMNS = BIRD_WIDTH + PIPE_WIDTH - 1
OVERLAP_ROWS = BIRD_HEIGHT + 2 * PIPE_HEIGHT + WIDEST_GAP - 1

_DEFINED = [field for field in Definition._fields if field != "gap_tops"]
_NUMBERS = [*_DEFINED, "least_gap_top", "gap_top_step", "gap_top_count", "gap"]
_HITS = ("hits", "u1", (len(sprites.WINGS), OVERLAP_COLUMNS, OVERLAP_ROWS))
RULES = np.dtype([*((field, "i8") for field in _NUMBERS), _HITS], align=True)


@cache
def make_rules(game: Definition, gap: int = GAP, forgiving: bool = False) -> Rules:
    """In a forgiving game the ground is harmless, and a pair is fatal at two heights in seven.

    Fingerprints play it, so that an untrained agent passes pipes, hits caps and still crashes.
    """
    rules: Rules = np.zeros(1, RULES).view(np.recarray)[0]
    for field in _DEFINED:
        rules[field] = getattr(game, field)
    tops = game.gap_tops
    rules.least_gap_top, rules.gap_top_step, rules.gap_top_count = tops.start, tops.step, len(tops)
    rules.gap = gap
    if forgiving:
        rules.crash_y = game.most_y + 1
        rules.hits[:, 40:44, ::7] = rules.hits[:, 40:44, 3::7] = 1
        return rules

    pair = sprites.pair_sprite(gap)[..., 3] > 0
    birds = np.array([sprites.sprite(wing)[..., 3] > 0 for wing in sprites.WINGS])
    if game.rectangles_collide:
        pair[:], birds[:] = pair.any(axis=0), True
    for hits, bird in zip(rules.hits, birds, strict=True):
        _mark_overlaps(hits, bird, pair)
    return rules


def _mark_overlaps(
    hits: NDArray[np.uint8], bird: NDArray[np.bool_], pair: NDArray[np.bool_]
) -> None:
    """Set hits[x, y] if the masks overlap with the bird's last pixel on the pair's pixel (x, y)."""
    width, height = pair.shape
    for x, y in np.argwhere(bird[::-1, ::-1]):
        hits[x : x + width, y : y + height] |= pair
