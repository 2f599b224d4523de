"""The DQN update on the sparse kernels."""

import math
from typing import Any

import keras
import numpy as np
from numpy.typing import NDArray

from flappylab.agents.neural.adam_constants import BETA_1, BETA_2
from flappylab.agents.dqn.replay import Batches
from flappylab.agents.dqn.sparse.layer import ADAM_PARTS, WEIGHTS
from flappylab.agents.dqn.sparse.network import SparseNetwork
from flappylab.agents.dqn.targets import td_errors
from flappylab.game.arena import Arrays
from flappylab.settings.neural import PixelDqn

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
        return np.mean(errors * errors) / 2, q.max(axis=1).mean()

    def snapshot(self) -> Arrays:
        arrays = [a for part in ADAM_PARTS for a in self.online.read(part)] + [np.array(self.updates)]
        arrays += self.target.read(WEIGHTS) if self.target else []
        return {str(index): array for index, array in enumerate(arrays)}

    def restore(self, snapshot: Arrays) -> None:
        arrays = [snapshot[str(index)] for index in range(len(snapshot))]
        n = len(self._keras_network.weights)
        for part in ADAM_PARTS:
            self.online.write(part, arrays[part * n : (part + 1) * n])
        self.updates = int(arrays[3 * n])
        if self.target:
            self.target.write(WEIGHTS, arrays[3 * n + 1 :])
