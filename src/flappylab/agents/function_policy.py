"""Any function from a batch of observations to a batch of actions, as a policy."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flappylab.agents.evaluation import LockstepPolicy
from flappylab.errors import FlappyError
from flappylab.game.definitions import Setup

PolicyFunction = Callable[[NDArray[Any]], ArrayLike]
_AS_VALUES = np.eye(2, dtype=np.float32)


class FunctionPolicy(LockstepPolicy):
    """It has no Q-values, so the chosen action's value is 1 and the other's 0."""

    def __init__(self, function: PolicyFunction, setup: Setup, history: int | None = None) -> None:
        """With a history it gets stacks, as Gymnasium's `FrameStackObservation` makes them."""
        super().__init__(setup, "The function's choice\nis marked 1")
        self.function, self.stacks, self.history = function, history is not None, history or 1

    def make_player(self, first: NDArray[Any]) -> StackingPlayer:
        return StackingPlayer(self._values, first, self.history)

    def _values(self, stacks: NDArray[Any]) -> NDArray[np.float32]:
        observations, count = stacks if self.stacks else stacks[:, 0], len(stacks)
        actions = np.asarray(given := self.function(observations.copy()))
        if actions.shape != (count,) or not ((actions == 0) | (actions == 1)).all():
            raise FlappyError(
                f"a policy gets a batch of observations, here of shape {observations.shape}, "
                f"and returns {count} actions, each 0 or 1; this one returned {given!r:.200}"
            )
        return _AS_VALUES[actions.astype(int)]


class StackingPlayer:
    """Its values are a function of each game's newest observations, oldest first."""

    def __init__(
        self, values: Callable[[NDArray[Any]], NDArray[Any]], first: NDArray[Any], history: int
    ) -> None:
        self._values, self._recent = values, np.repeat(first[:, None], history, axis=1)

    def values(self) -> NDArray[np.float32]:
        return self._values(self._recent)

    def see(self, observations: NDArray[Any], flaps: NDArray[np.bool_]) -> None:
        self._recent = np.concatenate([self._recent[:, 1:], observations[:, None]], axis=1)

    def keep(self, games: NDArray[Any]) -> None:
        self._recent = self._recent[games]

    def memory(self) -> list[NDArray[Any]]:
        return [self._recent]
