"""A fixed rule that passes a few pipes, for exercising the games. No agent learns from it."""

import numpy as np
from numpy.typing import NDArray

from flappylab.game.course import RANDOM_COURSE
from flappylab.game.definitions import PIXELS
from flappylab.game.geometry import GAP
from flappylab.game.physics import Game, Games, new_games, restart, step
from flappylab.game.rules import make_rules


def pilot_flaps(games: Games, gap: int) -> NDArray[np.bool_]:
    gap_top = np.where(games["pair_x"][:, 0] > 5, games["gap_top"][:, 0], games["gap_top"][:, 1])
    return games["y"] + games["speed"] > gap_top + gap - 28


def scene() -> tuple[Game, int]:
    """A moment of the pixel game with two pairs on screen, and its gap."""
    games, rules = new_games(3), make_rules(PIXELS)
    restart(games[0], rules, RANDOM_COURSE)
    for _ in range(103):
        step(games[0], rules, RANDOM_COURSE, pilot_flaps(games, GAP)[0])
    return games[0], GAP
