"""The pixel network up to its first dense layer, on the sparse kernels."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flappylab.agents import sparse, sparse_learning
from flappylab.agents.lanes import LANES, LINE
from flappylab.agents.sparse import VISIT, Floats, Indices, Layer, Rows
from flappylab.agents.tiling import Tiling, pixel_pair_places, tilings

CHUNK = 4  # samples whose convolutions fit the second-level cache together
WEIGHTS, MEANS, SQUARES = PARTS = range(3)  # of Adam's state


class Trunk:
    def __init__(self, history: int, units: int, capacity: int) -> None:
        """`capacity` is the most states in one forward pass."""
        self.units, self.capacity, self.tilings = units, capacity, tilings(history, units)
        *convolutions, dense = self.tilings
        samples = capacity + 1
        self.convolutions = [_layer(own, CHUNK, own.border.size) for own in convolutions]
        # The spare line keeps the samples from sharing the same few sets of the cache.
        self.dense = _layer(dense, samples, dense.border.size + LINE)
        self.biases = [_zeros(len(PARTS), len(own.biases)) for own in self.tilings]
        self.rows = [_rows(own.group_of, samples) for own in self.tilings]
        self.convolutions[0] = self.convolutions[0]._replace(shares=_zeros(0, 0))
        self.rows[0] = self.rows[0]._replace(gradients=_zeros(0))
        self._places = pixel_pair_places(history)
        self._blocks = np.zeros(len(convolutions[0].group_of) * LANES // 2, np.uint16)
        self._spare = _zeros(2 * max(own.weights.shape[1] for own in self.convolutions))
        self._outputs = _zeros(0, units)

    def forward(self, *batches: NDArray[np.uint8]) -> Floats:
        """The first dense layer's outputs for [sample, time, 80, 80] batches, one after another."""
        if sum(map(len, batches)) > self.capacity:
            raise ValueError(f"more than {self.capacity} states at once")
        samples = 1
        for states in batches:
            pairs = states.reshape(len(states), 2 * len(self._places)).view(np.uint16)
            sparse.read_frames(pairs, self._places, self._blocks, self.rows[0], samples)
            samples += len(states)
        for index, layer in enumerate(self.convolutions):
            border = self.tilings[index].border
            np.add(border, self.biases[index][WEIGHTS, : border.shape[1]], out=layer.black)
            sparse.convolve(layer, self.rows[index], self.rows[index + 1], samples)
        self.dense.sums[:samples] = 0
        sparse.multiply(self.dense, self.rows[-1], 0, samples)
        sums = self.dense.sums[:samples, : self.units]
        self._outputs = sums[1:] + (sums[0] + self.biases[-1][WEIGHTS, : self.units])
        np.maximum(self._outputs, 0, out=self._outputs)
        return self._outputs

    def learn(self, gradients: Floats, rate: float) -> None:
        """One step of Adam, from the gradients of the last forward pass's first outputs."""
        samples = len(gradients) + 1
        errors = self.dense.sums[1:samples, : self.dense.black.size]
        np.multiply(gradients, self._outputs[: len(gradients)] > 0, out=errors[:, : self.units])
        overall, users = errors.sum(axis=0), np.empty((LANES, samples + 1), np.int64)
        sparse_learning.learn_dense(self.dense, self.rows[-1], samples, rate, overall, users)
        sparse_learning.adam(self.biases[-1], overall, rate)
        for index, layer in reversed(list(enumerate(self.convolutions))):
            rows, out, overall = self.rows[index], self.rows[index + 1], np.empty_like(layer.black)
            sparse_learning.learn_convolution(layer, rows, out, samples, rate, overall, self._spare)
            by_channel = np.zeros(LANES, np.float32)
            by_channel[: overall.shape[1]] = overall.sum(axis=0)
            sparse_learning.adam(self.biases[index], by_channel, rate)

    def read(self, part: int) -> list[Floats]:
        """Each kernel and bias, flat, in Keras's order."""
        arrays = []
        for places, state in self._states():
            flat = np.empty(places.max() + 2, np.float32)  # spare numbers land on the last
            flat[places] = state[part]
            arrays.append(flat[:-1])
        return arrays

    def write(self, part: int, arrays: Sequence[NDArray[Any]]) -> None:
        for (places, state), array in zip(self._states(), arrays, strict=True):
            state[part] = np.append(array, np.float32(0))[places]

    def share_weights_of(self, other: "Trunk") -> None:
        """So that two threads can each run a forward pass."""
        self.convolutions = [
            own._replace(weights=theirs.weights)
            for own, theirs in zip(self.convolutions, other.convolutions, strict=True)
        ]
        self.dense, self.biases = self.dense._replace(weights=other.dense.weights), other.biases

    def copy_weights_of(self, other: "Trunk") -> None:
        for (_, own), (_, source) in zip(self._states(), other._states(), strict=True):
            own[WEIGHTS] = source[WEIGHTS]

    def _states(self) -> Iterator[tuple[Indices, Floats]]:
        layers = [*self.convolutions, self.dense]
        for tiling, layer, biases in zip(self.tilings, layers, self.biases, strict=True):
            yield tiling.weights, layer.weights
            yield tiling.biases, biases


def _zeros(*shape: int) -> Floats:
    """Starting on a cache line, which halves the cost of a load."""
    size = math.prod(shape)
    spare = np.zeros(size + LINE, np.float32)
    return spare[-spare.ctypes.data // spare.itemsize % LINE :][:size].reshape(shape)


def _layer(tiling: Tiling, chunk: int, stride: int) -> Layer:
    return Layer(
        weights=_zeros(len(PARTS), len(tiling.weights)),
        targets=tiling.targets,
        sums=_zeros(chunk, stride),
        black=_zeros(*tiling.border.shape),
        shares=_zeros(tiling.targets.size, LANES),
        visits=np.zeros(chunk * np.bincount(tiling.group_of + 1)[1:].max(), VISIT),
    )


def _rows(group_of: Indices, samples: int) -> Rows:
    room = np.bincount(group_of[group_of >= 0]) * samples
    bounds, size = np.tile(room.cumsum() - room, (samples + 1, 1)), room.sum()
    owners, cells = np.zeros((2, size), np.uint32)
    values, gradients = _zeros(size * LANES), _zeros(size * LANES)
    return Rows(group_of, bounds, owners, cells, np.zeros(size, np.int64), values, gradients)
