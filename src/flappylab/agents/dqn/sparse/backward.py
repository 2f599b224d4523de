"""The backward pass, and Adam's step.

An *error* is the gradient of the loss by an output before ReLU. A cell of the black screen stands
for every state that does not list it, so it takes all the errors, less those of the listed cells.
"""

import numpy as np

from flappylab.agents.dqn.sparse.forward import Layers, combine
from flappylab.agents.dqn.sparse.layer import (
    BLACK,
    CHUNK,
    TILE,
    WEIGHTS,
    Entries,
    Layer,
    Scratch,
    Totals,
    list_entries,
    place,
    transpose,
)
from flappylab.agents.dqn.sparse.tiling import Floats, Indices
from flappylab.agents.neural import lanes
from flappylab.agents.neural.adam_constants import BETA_1, BETA_2, EPSILON
from flappylab.agents.neural.lanes import LANES, Lanes, add_to, load, multiply_add, store
from flappylab.compiled import in_place

AHEAD = 1024  # how many weights before their turn they are fetched from memory


@in_place
def learn_dense(
    layer: Layer, scratch: Scratch, errors: Floats, total: Floats, rate: float, groups: Indices
) -> None:
    """`errors` is [slot, unit], and its black row is written here. `total` sums the others.

    Adam steps each weight as its gradient is finished, so the weights cross the memory bus once.
    """
    (parts, size), tiles, stride = layer.adam.shape, layer.targets.shape[1], errors.shape[1]
    users = scratch.users
    for group in groups:
        entries = scratch.entries[: list_entries(layer, group, BLACK, len(errors), scratch.entries)]
        _list_users(entries, users)
        for tile in range(tiles):
            unlisted = load(total, tile * LANES)
            for entry in entries[1:]:
                unlisted = unlisted - load(errors, entry.slot * stride + tile * LANES)
            store(errors, tile * LANES, unlisted)
            for lane in range(LANES):
                at = (group * tiles + tile) * TILE + lane * LANES
                column = layer.cells[group, 0] * LANES + lane
                for part in range(parts):
                    lanes.prefetch(layer.adam, part * size + at + AHEAD)
                gradient = lanes.zeros()
                for user in range(1, users[lane, 0] + 1):
                    slot = users[lane, user]
                    error = load(errors, slot * stride + tile * LANES)
                    value = lanes.load_one(layer.inputs, place(layer, slot, 0) + column)
                    gradient = multiply_add(value, error, gradient)
                    passed = lanes.dot(load(layer.adam, at), error)
                    layer.gradients[np.uint64(slot), np.uint64(column)] += passed
                _step(layer.adam, at, gradient, rate)


@in_place
def _list_users(entries: Entries, users: Indices) -> None:
    for lane in range(LANES):
        users[lane, 0] = 0
    for entry in entries:
        bits = entry.bits
        while bits:
            lane = lanes.lowest_bit(bits)
            bits &= bits - 1
            users[lane, 0] += 1
            users[lane, users[lane, 0]] = entry.slot


@in_place
def propagate_states(
    layers: Layers, scratch: Scratch, totals: tuple[Totals, ...], start: int, stop: int
) -> None:
    """From the dense layer's input down to the pixels, for the slots of one shard."""
    for first in range(start, stop, CHUNK):
        last = min(first + CHUNK, stop)
        for depth in range(len(totals) - 1, -1, -1):
            layer, above, stride = layers[depth], layers[depth + 1], totals[depth].errors.size
            errors = scratch.sums[: (last - first) * stride]
            for slot in range(first, last):
                _undo_relu(above, slot, errors[(slot - first) * stride :], totals[depth].errors)
            _propagate(layer, scratch, first, last, errors, totals[depth])
            lanes.clear(errors)


@in_place
def learn_convolution(
    layer: Layer, above: Layer, scratch: Scratch, totals: Totals, rate: float
) -> None:
    """Add the black screen's part to the whole batch's totals, and take Adam's step."""
    _undo_relu(above, BLACK, scratch.sums, totals.errors)
    lanes.clear(scratch.sums[: totals.errors.size])
    _propagate(layer, scratch, BLACK, BLACK + 1, totals.errors, totals)
    move(totals.black_gradients, layer.gradients)
    adam(layer.adam, totals.tiles, rate)
    lanes.clear(totals.tiles)
    transpose(layer.adam[WEIGHTS], layer.tiles)


@in_place
def gather(shards: tuple[Totals, ...]) -> None:
    """Move all into the first, in a fixed order."""
    for shard in range(1, len(shards)):
        for part in range(len(shards[0])):
            move(shards[shard][part], shards[0][part])


@in_place
def move(source: Floats, target: Floats) -> None:
    for at in range(0, source.size, LANES):
        add_to(target, at, load(source, at))
        store(source, at, lanes.zeros())


@in_place
def _undo_relu(above: Layer, slot: int, errors: Floats, total: Floats) -> None:
    for cell in range(above.listed.shape[1]):
        if above.listed[slot, cell]:
            at = place(above, slot, cell)
            error = lanes.where_positive(load(above.inputs, at), load(above.gradients, at))
            store(above.gradients, at, lanes.zeros())
            store(errors, cell * LANES, error)
            add_to(total, cell * LANES, error)


@in_place
def _propagate(
    layer: Layer, scratch: Scratch, first: int, last: int, errors: Floats, totals: Totals
) -> None:
    """The errors have more zeros than the inputs, so they pick the rows of transposed tiles.

    The two products take a pass each, because two tiles do not fit the fastest cache.
    """
    tiles, stride, has_below = layer.targets.shape[1], totals.errors.size, len(layer.gradients) > 0
    for group in range(len(layer.cells)):
        entries = scratch.entries[: list_entries(layer, group, first, last, scratch.entries)]
        for tile in range(tiles):
            start = (group * tiles + tile) * TILE
            for entry in entries:
                target = layer.targets[np.uint64(entry.cell), np.uint64(tile)]
                source = (entry.slot - first) * stride + max(target, 0)
                entry.bits = lanes.nonzero_bits(load(errors, source)) * (target >= 0)
            for entry in entries:
                source = (entry.slot - first) * stride + layer.targets[entry.cell, tile]
                bits, values = entry.bits, load(layer.inputs, place(layer, entry.slot, entry.cell))
                if has_below and entry.slot != BLACK:
                    values = values - load(layer.inputs, place(layer, BLACK, entry.cell))
                while bits:
                    lane = lanes.lowest_bit(bits)
                    bits &= bits - 1
                    error, at = lanes.load_one(errors, source + lane), start + lane * LANES
                    store(totals.tiles, at, multiply_add(error, values, load(totals.tiles, at)))
            for entry in entries if has_below else entries[:0]:
                source = (entry.slot - first) * stride + layer.targets[entry.cell, tile]
                passed = combine(entry.bits, errors, source, layer.adam, start)
                add_to(layer.gradients, place(layer, entry.slot, entry.cell), passed)
        for entry in entries if has_below and first != BLACK else entries[:0]:
            passed = load(layer.gradients, place(layer, entry.slot, entry.cell))
            add_to(totals.black_gradients, entry.cell * LANES, lanes.zeros() - passed)


@in_place
def adam(state: Floats, gradients: Floats, rate: float) -> None:
    """`state` holds the weights, their means and their squares."""
    for at in range(0, state.shape[1], LANES):
        _step(state, at, load(gradients, at), rate)


@in_place
def _step(state: Floats, at: int, gradient: Lanes, rate: float) -> None:
    size = state.shape[1]
    mean, square = load(state, size + at), load(state, 2 * size + at)
    mean = multiply_add(gradient - mean, _all(1 - BETA_1), mean)
    square = multiply_add(gradient * gradient - square, _all(1 - BETA_2), square)
    step = _all(rate) * mean / (lanes.root(square) + _all(EPSILON))
    store(state, at, load(state, at) - step)
    store(state, size + at, lanes.where_large(mean))
    store(state, 2 * size + at, lanes.where_large(square))


@in_place
def _all(number: float) -> Lanes:
    return lanes.spread(np.float32(number))
