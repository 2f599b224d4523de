"""Trained agents that act on single observations, as an environment gives them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flappylab.agents.neural.encoding import Memory
from flappylab.agents.grid import Grid, state_of
from flappylab.agents.worlds import world_of
from flappylab.errors import FlappyError
from flappylab.game.geometry import FLAP_SPEED, GROUND_Y, HIGHEST_Y, TOP_SPEED
from flappylab.game.physics import new_games
from flappylab.settings.neural import Neural

QFunction = Callable[[NDArray[Any]], NDArray[np.float32]]  # of encoded [batch, time, ...] states


class Policy(ABC):
    def __init__(self, shape: tuple[int, ...]) -> None:
        self.shape = shape
        self.values: NDArray[Any] = np.zeros(2)  # behind the last action: no flap, flap

    @abstractmethod
    def reset(self) -> None:
        """Call this before each game."""

    def act(self, observation: ArrayLike) -> int:
        """1 to flap, 0 not to."""
        newest = np.asarray(observation)
        if newest.shape != self.shape:
            raise FlappyError(f"this policy takes shape {self.shape}, not {newest.shape}")
        self.values = self._evaluate(newest)
        return int(self.values[1] > self.values[0])

    @abstractmethod
    def _evaluate(self, observation: NDArray[Any]) -> NDArray[Any]: ...


class TablePolicy(Policy):
    def __init__(self, q: NDArray[np.float64], grid: Grid) -> None:
        super().__init__((8,))
        self.q, self.grid = q, grid
        self._game = new_games(0)[0]

    def reset(self) -> None:
        """A table remembers nothing."""

    def _evaluate(self, observation: NDArray[Any]) -> NDArray[Any]:
        if not (
            HIGHEST_Y <= observation[0] <= GROUND_Y and FLAP_SPEED <= observation[1] <= TOP_SPEED
        ):
            raise FlappyError(f"{observation.tolist()} is not an observation of the classic game")
        game = self._game
        game.y, game.speed = observation[:2]
        game.pair_x, game.gap_top = observation[2::2], observation[3::2]
        return self.q.reshape(-1, 2)[state_of(game, self.grid)]


class NetworkPolicy(Policy):
    def __init__(self, q: QFunction, settings: Neural) -> None:
        super().__init__(world_of(settings).shape)
        self.q, self.settings = q, settings
        self.memory: Memory | None = None

    def reset(self) -> None:
        self.memory = None

    def _evaluate(self, observation: NDArray[Any]) -> NDArray[Any]:
        if self.memory is None:
            self.memory = Memory(self.settings, observation[None])
        else:
            self.memory.push(observation[None], np.array([self.values[1] > self.values[0]]))
        return self.q(self.memory.states)[0]
