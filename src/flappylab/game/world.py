"""A setup made ready to play: its rules, its observer and its rewards."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flappylab.compiled import compiled
from flappylab.game.definitions import Rewards, Setup
from flappylab.game.observations.features import observe_features, observe_state
from flappylab.game.observations.lidar import NEAR, REACH, free_lengths, observe_lidar
from flappylab.game.physics import Game, Games
from flappylab.game.rules import RULES, make_rules

Observer = tuple[Callable[..., None], tuple[Any, ...], type[Any]]  # kernel, first arguments, dtype


class World:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.rules = make_rules(setup.game, setup.gap, setup.forgiving)
        # Numba takes an array from Python much faster than a record.
        self.boxed_rules = np.array([self.rules]).view(RULES, np.ndarray)
        self.observer, self.observer_arguments, self.dtype = _OBSERVERS[setup.observation](setup)
        self.near_reading = NEAR / _ray_unit(setup)

    def observe(self, games: Games) -> NDArray[Any]:
        observations: NDArray[Any] = np.empty((len(games), *self.setup.shape), self.dtype)
        self.observer(*self.observer_arguments, games, observations)
        return observations


@compiled
def reward_of(game: Game, seen: NDArray[Any], rewards: Rewards, near_reading: float) -> float:
    """What the game's last step earned, given what was seen after it."""
    if game.crashed:
        return rewards.crash
    if game.y < 0 and not np.isnan(rewards.ceiling):
        return rewards.ceiling
    if game.scored:
        return rewards.pipe
    if not np.isnan(rewards.near):
        for reading in seen.flat:
            if reading < near_reading:
                return rewards.near
    return rewards.alive


def _ray_unit(setup: Setup) -> float:
    return float(REACH if setup.normalised else 1)


def _lidar(setup: Setup) -> Observer:
    return observe_lidar, (free_lengths(), setup.ray_step, setup.gap, _ray_unit(setup)), np.float64


def _pixels(setup: Setup) -> Observer:
    from flappylab.game.observations import frames  # scikit-image is slow to import

    return frames.observe_frames, (frames.make_camera(setup.gap, setup.anti_aliasing),), np.float32


_OBSERVERS: dict[str, Callable[[Setup], Observer]] = {
    "state": lambda _: (observe_state, (), np.int64),
    "features": lambda setup: (observe_features, (setup.gap, setup.normalised), np.float64),
    "lidar": _lidar,
    "pixels": _pixels,
}
