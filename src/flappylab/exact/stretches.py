"""Play cut into stretches, each from one drawn gap to the next.

The pipes' x and the wings depend on neither the bird nor the gaps, so every game passes through
the same few stretches and then repeats them. In a stretch the bird can touch only one pair.
"""

from typing import NamedTuple

import numpy as np

from flappylab.compiled import compiled
from flappylab.game.course import RANDOM_COURSE
from flappylab.game.definitions import CLASSIC
from flappylab.game.geometry import FLAP_SPEED, HIGHEST_Y, SPEEDS
from flappylab.game.physics import Game, Games, new_games, restart, step
from flappylab.game.rules import Rules

LEAST_TOP, TOPS = CLASSIC.gap_tops.start, len(CLASSIC.gap_tops)
BIRDS = (382 - HIGHEST_Y) * SPEEDS  # every y and speed


class Stretches(NamedTuple):
    starts: Games
    following: np.ndarray  # the index of each stretch's successor


def find_stretches(rules: Rules) -> Stretches:
    games = new_games(0)
    game, starts, seen = games[0], [], list[tuple[int, ...]]()
    restart(game, rules, RANDOM_COURSE)
    while (key := (*game.pair_x, game.wing_beats % 4, game.steps_to_beat)) not in seen:
        seen.append(key)
        starts.append(games.copy())
        drawn = game.drawn
        while game.drawn == drawn:
            step(game, rules, RANDOM_COURSE, False)
    following = np.array([*range(1, len(seen)), seen.index(key)])
    return Stretches(np.concatenate(starts), following)


@compiled
def enter(game: Game, stretch: int, bird: int, top: int, next_top: int) -> None:
    """Fill a stretch's start with a bird, the gap ahead and the one after it, all as indices."""
    place_bird(game, bird)
    ahead = min(stretch, 1)  # after the first stretch, a cleared pair is still on screen
    game.gap_top[ahead], game.gap_top[ahead + 1] = LEAST_TOP + top, LEAST_TOP + next_top
    game.crashed = False


@compiled
def place_bird(game: Game, bird: int) -> None:
    game.y, game.speed = bird // SPEEDS + HIGHEST_Y, bird % SPEEDS + FLAP_SPEED


@compiled
def bird_of(game: Game) -> int:
    return (game.y - HIGHEST_Y) * SPEEDS + game.speed - FLAP_SPEED
