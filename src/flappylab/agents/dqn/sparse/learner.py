"""The DQN update on the sparse kernels."""

import math
from collections.abc import Iterator
from typing import Any

import keras
import numpy as np
from numpy.typing import NDArray

from flappylab.agents.dqn.replay import Batches
from flappylab.agents.dqn.settings import PixelDqn
from flappylab.agents.dqn.sparse.layer import WEIGHTS
from flappylab.agents.dqn.sparse.network import SparseNetwork
from flappylab.agents.dqn.targets import td_errors
from flappylab.agents.neural.adam_constants import BETA_1, BETA_2
from flappylab.agents.neural.learner import ADAM_PART_NAMES, named
from flappylab.state import Arrays

STATE, NEXT_STATE = 1, 0  # how many frames back they begin in a transition's window


class SparseLearner:
    """It does what `Learner` does, and writes the same checkpoints."""

    def __init__(self, network: keras.Model, settings: PixelDqn, threads: int = 1) -> None:
        self.settings, self._keras_network = settings, network
        weights = network.get_weights()
        self.online = SparseNetwork(weights, settings, threads)
        self.target = SparseNetwork(weights, settings, threads) if settings.target_sync else None
        self.q = self.online.q
        self.updates = 0
        self.device = f"the CPU, with sparse kernels on {threads} thread{'s' * (threads > 1)}"

    @property
    def network(self) -> keras.Model:
        """With the weights as they are now."""
        self._keras_network.set_weights(self.online.read(WEIGHTS))
        return self._keras_network

    def learn(self, batches: Batches, states: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        totals = np.zeros(2, np.float32)
        for batch in zip(*batches, strict=True):
            totals += self._update(*batch)
        return totals, self.q(states)

    def _update(
        self, windows: NDArray[Any], flaps: NDArray[Any], *outcomes: NDArray[Any]
    ) -> tuple[float, float]:
        settings, size = self.settings, len(windows)
        ages = (STATE,) if self.target and not settings.double else (STATE, NEXT_STATE)
        q, online_next_q = np.split(self.online.forward(windows, ages), [size])
        next_q = self.target.forward(windows, (NEXT_STATE,)) if self.target else online_next_q
        ranking = online_next_q if settings.double else next_q
        errors = td_errors(np, settings.discount, q, next_q, ranking, flaps, *outcomes)
        by_q = np.zeros_like(q)
        by_q[np.arange(size), flaps.astype(int)] = errors / size
        self.updates += 1
        correction = math.sqrt(1 - BETA_2**self.updates) / (1 - BETA_1**self.updates)
        self.online.learn(by_q, settings.learning_rate * correction)
        if self.target and settings.target_sync and self.updates % settings.target_sync == 0:
            self.target.copy_weights_of(self.online)
        return np.mean(errors * errors) / 2, float(q.max(axis=1).mean())

    def snapshot(self) -> Arrays:
        arrays: Arrays = {}
        for name, network, part in self._stored_parts():
            arrays |= named(name, self._keras_network, network.read(part))
        return arrays | {"updates": np.array(self.updates)}

    def restore(self, snapshot: Arrays) -> None:
        for name, network, part in self._stored_parts():
            keys = named(name, self._keras_network, self._keras_network.weights)
            network.write(part, [snapshot[key] for key in keys])
        self.updates = int(snapshot["updates"])

    def _stored_parts(self) -> Iterator[tuple[str, SparseNetwork, int]]:
        for part, name in enumerate(ADAM_PART_NAMES):
            yield name, self.online, part
        if self.target:
            yield "target", self.target, WEIGHTS
