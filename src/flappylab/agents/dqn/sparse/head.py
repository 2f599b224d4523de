"""The small dense layers above the trunk."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flappylab.agents.dqn.sparse import backward
from flappylab.agents.dqn.sparse.layer import ADAM_PARTS, WEIGHTS, zeros
from flappylab.agents.dqn.sparse.tiling import Floats
from flappylab.agents.neural.lanes import LANES
from flappylab.compiled import compiled


class Head:
    def __init__(self, shapes: Sequence[tuple[int, ...]], dueling: bool) -> None:
        """`shapes` are those of each kernel and bias, in Keras's order."""
        self._shapes, self._ends = shapes, np.cumsum([np.prod(shape) for shape in shapes])
        self._adam = zeros(len(ADAM_PARTS), -(-self._ends[-1] // LANES) * LANES)
        self._gradients = zeros(self._adam.shape[1])
        weights, gradients = self.read(WEIGHTS), self._unpack(self._gradients)
        layers = list(
            zip(weights[::2], weights[1::2], gradients[::2], gradients[1::2], strict=True)
        )
        outputs = 2 if dueling else 1  # the value comes before the advantages
        self._hidden, self._outputs = layers[:-outputs], layers[-outputs:]
        self._inputs: list[Floats] = []

    def forward(self, units: Floats) -> Floats:
        self._inputs = [units]
        for kernel, bias, *_ in self._hidden:
            self._inputs.append(np.maximum(_product(self._inputs[-1], kernel) + bias, 0))
        *value, q = (
            _product(self._inputs[-1], kernel) + bias for kernel, bias, *_ in self._outputs
        )
        return value[0] + _centred(q) if value else q

    def learn(self, by_q: Floats, rate: float) -> Floats:
        """One step of Adam, from the gradients by the last forward pass's first outputs.

        Return the gradients by its inputs.
        """
        inputs = [units[: len(by_q)] for units in self._inputs]
        if len(self._outputs) == 1:
            passed = _propagate(self._outputs[0], inputs[-1], by_q)
        else:
            passed = _propagate(self._outputs[1], inputs[-1], _centred(by_q))
            passed += _propagate(self._outputs[0], inputs[-1], by_q.sum(axis=1, keepdims=True))
        for depth in reversed(range(len(self._hidden))):
            errors = np.where(inputs[depth + 1] > 0, passed, 0)
            passed = _propagate(self._hidden[depth], inputs[depth], errors)
        backward.adam(self._adam, self._gradients, rate)
        return passed

    def read(self, part: int) -> list[Floats]:
        return self._unpack(self._adam[part])

    def write(self, part: int, arrays: Sequence[NDArray[Any]]) -> None:
        for stored, array in zip(self.read(part), arrays, strict=True):
            stored[:] = array

    def _unpack(self, flat: Floats) -> list[Floats]:
        parts = zip(np.split(flat, self._ends), self._shapes, strict=False)
        return [part.reshape(shape) for part, shape in parts]


def _centred(q: Floats) -> Floats:
    return q - q.mean(axis=1, keepdims=True)


def _propagate(layer: Sequence[Floats], inputs: Floats, errors: Floats) -> Floats:
    kernel, _, by_kernel, by_bias = layer
    by_kernel[:], by_bias[:] = _product(errors.T, inputs).T, errors.sum(axis=0)
    return _product(errors, kernel.T)


def _product(a: Floats, b: Floats) -> Floats:
    """`a @ b`, which BLAS would sum in another order on each kind of CPU."""
    if b.shape[1] < len(a):  # the inner loop should be the long one
        return _product(b.T, a.T).T
    return _sum_rows(np.ascontiguousarray(a), np.ascontiguousarray(b))


@compiled
def _sum_rows(factors: Floats, rows: Floats) -> Floats:
    out = np.zeros((len(factors), rows.shape[1]), np.float32)
    for index in range(len(factors)):
        sums = out[index]
        for term in range(len(rows)):
            factor, row = factors[index, term], rows[term]
            for column in range(len(row)):
                sums[column] += factor * row[column]
    return out
