"""The whole pixel network on the sparse kernels. It needs no TensorFlow."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flappylab.agents.dqn.settings import PixelDqn
from flappylab.agents.dqn.sparse.head import Head
from flappylab.agents.dqn.sparse.layer import WEIGHTS
from flappylab.agents.dqn.sparse.tiling import Floats
from flappylab.agents.dqn.sparse.trunk import Trunk

TRUNK_ARRAYS = 8  # a kernel and a bias for three convolutions and one dense layer
STATES_AT_ONCE = 64  # in play


class SparseNetwork:
    def __init__(self, weights: Sequence[Floats], settings: PixelDqn, threads: int = 1) -> None:
        """`weights` are in Keras's order. The number of threads changes no result."""
        self._shapes = [array.shape for array in weights]
        capacity = max(2 * settings.batch, STATES_AT_ONCE)
        self.trunk = Trunk(settings.history, settings.hidden[0], capacity, threads)
        self.head = Head(self._shapes[TRUNK_ARRAYS:], settings.dueling)
        self.write(WEIGHTS, weights)

    def q(self, states: NDArray[np.uint8]) -> Floats:
        starts = range(0, len(states), STATES_AT_ONCE)
        return np.concatenate([self.forward(states[at : at + STATES_AT_ONCE]) for at in starts])

    def forward(self, frames: NDArray[np.uint8], ages: Sequence[int] = (0,)) -> Floats:
        """As `Trunk.forward`, but up to the Q-values."""
        return self.head.forward(self.trunk.forward(frames, ages))

    def learn(self, by_q: Floats, rate: float) -> None:
        self.trunk.learn(self.head.learn(by_q, rate), rate)

    def read(self, part: int) -> list[Floats]:
        arrays = [*self.trunk.read(part), *map(np.copy, self.head.read(part))]
        return [array.reshape(shape) for array, shape in zip(arrays, self._shapes, strict=True)]

    def write(self, part: int, arrays: Sequence[NDArray[Any]]) -> None:
        if [array.shape for array in arrays] != self._shapes:
            raise ValueError("these are another network's arrays")
        self.trunk.write(part, arrays[:TRUNK_ARRAYS])
        self.head.write(part, arrays[TRUNK_ARRAYS:])

    def copy_weights_of(self, other: SparseNetwork) -> None:
        self.trunk.copy_weights_of(other.trunk)
        self.head.write(WEIGHTS, other.head.read(WEIGHTS))
