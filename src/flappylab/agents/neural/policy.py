"""A network as a policy."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flappylab.agents.evaluation import LockstepPolicy
from flappylab.agents.neural.memory import Memory
from flappylab.agents.neural.settings import Neural

QFunction = Callable[[NDArray[Any]], NDArray[np.float32]]  # of encoded [batch, time, ...] states


class NetworkPolicy(LockstepPolicy):
    def __init__(self, q: QFunction, settings: Neural) -> None:
        super().__init__(settings.setup, settings.meaning_of_values)
        self.q, self.encoding, self.history = q, settings.encoding, settings.history

    def make_player(self, first: NDArray[Any]) -> _Player:
        return _Player(self, first)


class _Player(Memory):
    def __init__(self, policy: NetworkPolicy, first: NDArray[Any]) -> None:
        super().__init__(policy.encoding, policy.history, first)
        self._q = policy.q

    def values(self) -> NDArray[np.float32]:
        return self._q(self.states)

    def memory(self) -> list[NDArray[Any]]:
        return [self.states]  # they hold the frames since the flap, if the network gets those
