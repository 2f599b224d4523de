"""The pixel network up to its first dense layer: the kernels, shared out among threads.

Sums are split into a fixed number of shards, so the number of threads changes no bit.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flappylab.agents.dqn.sparse import backward, forward
from flappylab.agents.dqn.sparse.layer import (
    BLACK,
    WEIGHTS,
    make_layer,
    make_scratch,
    make_totals,
    transpose,
    zeros,
)
from flappylab.agents.dqn.sparse.tiling import Floats, Indices, tilings
from flappylab.agents.neural.lanes import LANES, LINE

CELL_SHARDS = 8  # of the dense layer's input
BATCH_SHARDS = 4  # of the convolutions' gradients; each costs half a megabyte of memory traffic


class Trunk:
    def __init__(self, history: int, units: int, capacity: int, threads: int = 1) -> None:
        """`capacity` is the most states in one forward pass."""
        self.history, self.units, self.capacity = history, units, capacity
        self._tilings = tilings(history, units)
        self.layers: forward.Layers = tuple(
            make_layer(tiling, capacity + 1, depth == 0, depth == len(self._tilings) - 1)
            for depth, tiling in enumerate(self._tilings)
        )
        *self._convolutions, self._dense = self.layers
        self._threads = min(threads, CELL_SHARDS)
        self._helpers = ThreadPoolExecutor(max(self._threads - 1, 1))  # started on first use
        self._scratch = [make_scratch(self.layers) for _ in range(self._threads)]
        self._totals = [tuple(map(make_totals, self._convolutions)) for _ in range(BATCH_SHARDS)]
        self._sums = zeros(CELL_SHARDS * (capacity + 1) * (self._dense.black_sums.size + LANES))
        self._outputs = zeros(0, units)
        self._black_is_stale = True

    def forward(self, frames: NDArray[np.uint8], ages: Sequence[int] = (0,)) -> Floats:
        """The first dense layer's outputs, for `frames` [state, time, 80, 80], newest first.

        Each age gives a batch of outputs, for the states that begin so many frames back.
        """
        count, slots = len(frames), len(frames) * len(ages) + 1
        if slots > self.capacity + 1:
            raise ValueError(f"more than {self.capacity} states at once")
        first = BLACK if self._black_is_stale else BLACK + 1
        if self._black_is_stale:
            for layer, tiling in zip(self._convolutions, self._tilings, strict=False):
                biases = layer.biases[WEIGHTS, : tiling.border.shape[1]]
                np.add(tiling.border, biases, out=layer.black_sums)
            forward.convolve_black(self.layers, self._scratch[0])
        pairs, width = np.ascontiguousarray(frames).view(np.uint16), self._dense.black_sums.size
        sums = self._sums[: CELL_SHARDS * slots * (width + LANES)].reshape(CELL_SHARDS, slots, -1)
        parts = min(count, self._threads)

        def convolve(thread: int, part: int) -> None:
            states, scratch = _share(count, part, parts), self._scratch[thread]
            for batch, age in reversed(list(enumerate(ages))):  # the first stays, for `learn`
                times = age, age + self.history
                forward.convolve_states(self.layers, scratch, pairs, times, states, batch * count)

        def multiply(thread: int, shard: int) -> None:
            forward.multiply_dense(self._dense, self._scratch[thread], first, sums, shard)

        self._in_parallel(convolve, parts)
        self._in_parallel(multiply, CELL_SHARDS)
        changes = sums.sum(axis=0)[:, :width]
        if self._black_is_stale:
            self._dense.black_sums[:] = changes[BLACK] + self._dense.biases[WEIGHTS]
        self._black_is_stale = False
        self._outputs = np.maximum(changes[1:] + self._dense.black_sums, 0)[:, : self.units]
        return self._outputs

    def learn(self, gradients: Floats, rate: float) -> None:
        """One step of Adam, from the gradients by the last forward pass's first batch."""
        count, dense = len(gradients), self._dense
        errors = np.where(self._outputs[:count] > 0, gradients, 0)
        total = zeros(dense.black_sums.size)
        total[: self.units] = errors.sum(axis=0)

        def learn_dense(thread: int, _: int) -> None:
            padded = zeros(count + 1, total.size + LINE)
            padded[1:, : self.units] = errors
            groups = np.arange(len(dense.cells))
            groups = groups[groups % CELL_SHARDS % self._threads == thread]  # as in `forward`
            backward.learn_dense(dense, self._scratch[thread], padded, total, rate, groups)

        def propagate(thread: int, shard: int) -> None:
            start, stop = _share(count, shard, BATCH_SHARDS)
            scratch, totals = self._scratch[thread], self._totals[shard]
            backward.propagate_states(self.layers, scratch, totals, start + 1, stop + 1)

        self._in_parallel(learn_dense, self._threads)
        backward.adam(dense.biases, total, rate)
        self._in_parallel(propagate, BATCH_SHARDS)
        for depth in reversed(range(len(self._convolutions))):
            self._learn_convolution(depth, rate)
        self._black_is_stale = True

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
            if array.size != places.max() + 1:
                raise ValueError(f"the kernels have no layer of shape {array.shape}")
            state[part] = np.append(array, np.float32(0))[places]
        self._weights_changed()

    def copy_weights_of(self, other: Trunk) -> None:
        for (_, state), (_, source) in zip(self._states(), other._states(), strict=True):
            state[WEIGHTS] = source[WEIGHTS]
        self._weights_changed()

    def _learn_convolution(self, depth: int, rate: float) -> None:
        layer, above = self.layers[depth], self.layers[depth + 1]
        shards = [totals[depth] for totals in self._totals]
        backward.gather(tuple(shards))
        backward.learn_convolution(layer, above, self._scratch[0], shards[0], rate)
        errors = shards[0].errors.reshape(layer.black_sums.shape)
        by_channel = np.zeros(LANES, np.float32)
        by_channel[: layer.black_sums.shape[1]] = errors.sum(axis=0)
        backward.adam(layer.biases, by_channel, rate)
        errors[:] = 0

    def _weights_changed(self) -> None:
        for layer in self._convolutions:
            transpose(layer.adam[WEIGHTS], layer.tiles)
        self._black_is_stale = True

    def _states(self) -> Iterator[tuple[Indices, Floats]]:
        """Adam's arrays, each with its numbers' places in the Keras array."""
        for tiling, layer in zip(self._tilings, self.layers, strict=True):
            tiles = tiling.weights.reshape(-1, LANES, LANES)
            yield (tiles if layer is self._dense else tiles.swapaxes(1, 2)).ravel(), layer.adam
            yield tiling.biases, layer.biases

    def _in_parallel(self, work: Callable[[int, int], None], shards: int) -> None:
        """Call `work(thread, shard)` for each shard. This thread takes part."""

        def take_turns(thread: int) -> None:
            for shard in range(thread, shards, self._threads):
                work(thread, shard)

        helpers = range(1, min(self._threads, shards))
        others = [self._helpers.submit(take_turns, thread) for thread in helpers]
        take_turns(0)
        for other in others:
            other.result()


def _share(count: int, part: int, parts: int) -> tuple[int, int]:
    return count * part // parts, count * (part + 1) // parts
