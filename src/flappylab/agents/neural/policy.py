"""A network as a policy."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flappylab.agents.evaluation import play_in_lockstep
from flappylab.agents.neural.memory import Memory
from flappylab.agents.neural.settings import Neural
from flappylab.agents.policy import Policy, Trial
from flappylab.game.episodes import Episodes

QFunction = Callable[[NDArray[Any]], NDArray[np.float32]]  # of encoded [batch, time, ...] states
_FLAPS = np.array([[False], [True]])


class NetworkPolicy(Policy):
    def __init__(self, q: QFunction, settings: Neural) -> None:
        super().__init__(settings.setup)
        self.q, self.encoding, self.history = q, settings.encoding, settings.history
        self._player: _Player | None = None

    def reset(self) -> None:
        self._player = None

    def play(self, trial: Trial) -> Episodes:
        return play_in_lockstep(lambda first: _Player(self, first), trial)

    def _evaluate(self, observation: NDArray[Any]) -> NDArray[Any]:
        if self._player is None:
            self._player = _Player(self, observation[None])
        else:
            self._player.see(observation, _FLAPS[int(self.values[1] > self.values[0])])
        return self._player.values()[0]


class _Player(Memory):
    def __init__(self, policy: NetworkPolicy, first: NDArray[Any]) -> None:
        super().__init__(policy.encoding, policy.history, first)
        self._q = policy.q

    def values(self) -> NDArray[np.float32]:
        return self._q(self.states)
