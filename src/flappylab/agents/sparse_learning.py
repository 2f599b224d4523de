"""The backward pass of the layers in `sparse`, with Adam's step on each weight as it passes.

A cell of the black screen stands for every sample that does not list it. So its error is that of
all the samples, less that of those which do, which gathers in the layer's `shares`.
"""

import numpy as np

from flappylab.agents import lanes
from flappylab.agents.adam import BETA_1, BETA_2, EPSILON
from flappylab.agents.lanes import LANES, Lanes, load, load_one, spread, store, where_positive
from flappylab.agents.sparse import TILE, Floats, Indices, Layer, Rows, combine, list_visits
from flappylab.compiled import in_place

AHEAD = 1024  # how many weights before their turn they are fetched from memory


@in_place
def learn_dense(
    layer: Layer, rows: Rows, samples: int, rate: float, overall: Floats, users: Indices
) -> None:
    """`sums` holds the errors, and `overall` their sum. Each weight is visited only once."""
    (parts, size), tiles, stride = layer.weights.shape, layer.targets.shape[1], layer.sums.shape[1]
    for group in range(rows.bounds.shape[1]):
        begin, end = rows.bounds[0, group], rows.bounds[samples, group]
        _list_users(rows, begin, end, users)
        for tile in range(tiles):
            listed = lanes.zeros()
            for row in range(begin + 1, end):
                listed = listed + load(layer.sums, rows.samples[row] * stride + tile * LANES)
            store(layer.sums, tile * LANES, load(overall, tile * LANES) - listed)
            for lane in range(LANES):
                at = (group * tiles + tile) * TILE + lane * LANES
                for part in range(parts):
                    lanes.prefetch(layer.weights, part * size + at + AHEAD)
                weight, gradient = load(layer.weights, at), lanes.zeros()
                for user in range(1, users[lane, 0] + 1):
                    row = users[lane, user]
                    error = load(layer.sums, rows.samples[np.uint64(row)] * stride + tile * LANES)
                    gradient = gradient + load_one(rows.values, row * LANES + lane) * error
                    rows.gradients[np.uint64(row * LANES + lane)] += lanes.total(weight * error)
                _step(layer.weights, at, gradient, rate)


@in_place
def _list_users(rows: Rows, begin: int, end: int, users: Indices) -> None:
    """For each lane, how many rows are not zero there, and then which."""
    for lane in range(LANES):
        users[lane, 0] = 0
    for row in range(begin, end):
        bits = rows.bits[row]
        while bits:
            lane = lanes.lowest_bit(bits)
            bits &= bits - 1
            users[lane, 0] += 1
            users[lane, users[lane, 0]] = row


@in_place
def learn_convolution(
    layer: Layer, rows: Rows, out: Rows, samples: int, rate: float, overall: Floats, spare: Floats
) -> None:
    """From the gradients of `out` to those of `rows`. `overall` gets the sum of the errors.

    The errors have more zeros than the inputs, so they lead, and the tiles are transposed.
    """
    (chunk, stride), size = layer.sums.shape, layer.weights.shape[1]
    turned, gradients = spare[:size], spare[size : 2 * size]
    _transpose(layer.weights[0], turned)
    lanes.clear(gradients)
    lanes.clear(overall)
    lanes.clear(layer.shares)
    for first in range(1, samples, chunk):
        last = min(first + chunk, samples)
        for sample in range(first, last):
            _undo_relu(layer, (sample - first) * stride, out, sample, overall)
        _propagate(layer, rows, first, last, layer.sums, turned, gradients)
        lanes.clear(layer.sums)
    _undo_relu(layer, 0, out, 0, overall)
    lanes.clear(layer.sums[0])
    _propagate(layer, rows, 0, 1, overall, turned, gradients)
    _transpose(gradients, turned)
    adam(layer.weights, turned, rate)


@in_place
def _undo_relu(layer: Layer, start: int, out: Rows, sample: int, overall: Floats) -> None:
    for group in range(out.bounds.shape[1]):
        for row in range(out.bounds[sample, group], out.bounds[sample + 1, group]):
            at, source = out.cells[row] * LANES, row * LANES
            error = where_positive(load(out.values, source), load(out.gradients, source))
            store(out.gradients, source, lanes.zeros())
            store(layer.sums, start + at, error)
            store(overall, at, load(overall, at) + error)


@in_place
def _propagate(
    layer: Layer,
    rows: Rows,
    first: int,
    last: int,
    outputs: Floats,
    turned: Floats,
    gradients: Floats,
) -> None:
    """The two products take a pass each, because two tiles do not fit the fastest cache."""
    tiles, errors = layer.targets.shape[1], outputs if first else layer.shares
    for group in range(rows.bounds.shape[1]):
        for tile in range(tiles):
            start = (group * tiles + tile) * TILE
            visits = layer.visits[: list_visits(layer, rows, group, tile, first, last)]
            for visit in visits:
                error = load(outputs, visit.target)
                if first == 0:
                    error = error - load(layer.shares, visit.share)
                    store(layer.shares, visit.share, error)
                    visit.target = visit.share
                elif len(layer.shares):
                    store(layer.shares, visit.share, load(layer.shares, visit.share) + error)
                visit.bits = lanes.nonzero_bits(error)
            for visit in visits:
                bits, target, values = visit.bits, visit.target, load(rows.values, visit.source)
                while bits:
                    lane = lanes.lowest_bit(bits)
                    bits &= bits - 1
                    error, at = load_one(errors, target + lane), start + lane * LANES
                    store(gradients, at, load(gradients, at) + error * values)
            if len(rows.gradients):
                for visit in visits:
                    passed = combine(visit.bits, errors, visit.target, turned, start)
                    store(rows.gradients, visit.source, load(rows.gradients, visit.source) + passed)


@in_place
def _transpose(tiles: Floats, out: Floats) -> None:
    for start in range(0, len(tiles), TILE):
        for row in range(LANES):
            for lane in range(LANES):
                source = np.uint64(start + lane * LANES + row)
                out[np.uint64(start + row * LANES + lane)] = tiles[source]


@in_place
def adam(state: Floats, gradients: Floats, rate: float) -> None:
    """`state` holds the weights, their means and their squares."""
    for at in range(0, state.shape[1], LANES):
        _step(state, at, load(gradients, at), rate)


@in_place
def _step(state: Floats, at: int, gradient: Lanes, rate: float) -> None:
    size, single = state.shape[1], np.float32
    mean, square = load(state, size + at), load(state, 2 * size + at)
    mean = mean + (gradient - mean) * spread(single(1 - BETA_1))
    square = square + (gradient * gradient - square) * spread(single(1 - BETA_2))
    step = spread(single(rate)) * mean / (lanes.root(square) + spread(single(EPSILON)))
    store(state, at, load(state, at) - step)
    store(state, size + at, lanes.where_large(mean))
    store(state, 2 * size + at, lanes.where_large(square))
