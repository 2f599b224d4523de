"""Any function from a batch of observations to a batch of actions, as a policy."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flappylab.agents.evaluation import play_in_lockstep
from flappylab.agents.policy import Policy, Trial
from flappylab.errors import FlappyError
from flappylab.game.definitions import Setup
from flappylab.game.episodes import Episodes

PolicyFunction = Callable[[NDArray[Any]], ArrayLike]
_AS_VALUES = np.eye(2, dtype=np.float32)


class FunctionPolicy(Policy):
    """It has no Q-values, so the chosen action's value is 1 and the other's 0."""

    def __init__(self, function: PolicyFunction, setup: Setup) -> None:
        super().__init__(setup)
        self.function = function

    def play(self, trial: Trial) -> Episodes:
        return play_in_lockstep(lambda first: _Player(self.function, first), trial)

    def _evaluate(self, observation: NDArray[Any]) -> NDArray[Any]:
        return _Player(self.function, observation[None]).values()[0]


class _Player:
    def __init__(self, function: PolicyFunction, first: NDArray[Any]) -> None:
        self.function, self.observations = function, first

    def values(self) -> NDArray[np.float32]:
        given, count = self.function(self.observations), len(self.observations)
        actions = np.asarray(given)
        if actions.shape != (count,) or not ((actions == 0) | (actions == 1)).all():
            raise FlappyError(
                f"a policy gets a batch of observations, here of shape {self.observations.shape}, "
                f"and returns {count} actions, each 0 or 1; this one returned {given!r:.200}"
            )
        return _AS_VALUES[actions.astype(int)]

    def see(self, observations: NDArray[Any], flaps: NDArray[np.bool_]) -> None:
        self.observations = observations

    def keep(self, games: NDArray[np.bool_]) -> None:
        self.observations = self.observations[games]
