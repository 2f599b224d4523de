"""The three games, and the ways to observe them. Nothing here needs Numba."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from flappylab.game.geometry import FEATURES, FRAME_SIDE, GAP, RAYS

Observation = Literal["state", "pixels", "features", "lidar"]
NO_LIMIT = -1000


class Definition(NamedTuple):
    """The defaults are the classic game's."""

    start_y: int = 244
    least_y: int = NO_LIMIT
    most_y: int = 381  # stands for 380.48, which gives the same states
    crash_y: int = 380
    no_flap_y: int = -48  # at this y or less, a flap counts as no flap
    first_pair_x: int = 488
    recycles_pairs: bool = False  # three pairs take turns
    restarts_wings: bool = True
    rectangles_collide: bool = False  # in place of the sprites' pixels
    gap_tops: range = range(80, 222)


CLASSIC = Definition()
PIXELS = Definition(start_y=190, least_y=0, most_y=380, crash_y=379, restarts_wings=False)
GYM = Definition(
    first_pair_x=288, recycles_pairs=True, rectangles_collide=True, gap_tops=range(100, 171, 10)
)

_OBSERVATIONS: dict[Observation, tuple[Definition, tuple[int, ...]]] = {
    "state": (CLASSIC, (8,)),
    "pixels": (PIXELS, (FRAME_SIDE, FRAME_SIDE)),
    "features": (GYM, (FEATURES,)),
    "lidar": (GYM, (RAYS,)),
}


class Rewards(NamedTuple):
    """NaN stands for a reward that the game does not have."""

    pipe: float
    alive: float
    crash: float
    ceiling: float = math.nan  # for each step above the screen
    near: float = math.nan  # for each step with a short ray


PACKAGE_REWARDS = Rewards(pipe=1.0, alive=0.1, crash=-1.0, ceiling=-0.5, near=-0.5)
CRASH_ONLY = Rewards(pipe=0.0, alive=0.0, crash=-1.0)


@dataclass(frozen=True)
class Setup:
    """Which game is played, and how it is observed."""

    observation: Observation
    gap: int = GAP
    anti_aliasing: bool = False  # of pixels
    ray_step: int = 1  # only every n-th ray is cast
    normalised: bool = True  # features and rays
    on_package: bool = False  # flappy-bird-gymnasium itself, in place of our copy
    forgiving: bool = False  # even an untrained agent passes pipes; see `rules.make_rules`

    @property
    def game(self) -> Definition:
        return _OBSERVATIONS[self.observation][0]

    @property
    def shape(self) -> tuple[int, ...]:
        return _OBSERVATIONS[self.observation][1]
