"""The forward pass of a layer, skipping black parts of the screen and every product with a zero.

Sample 0 is a black screen. Another sample lists only the cells in which it differs from that one
before ReLU. Its output is the black screen's, with those cells' products in place of the black
ones. The gradients rely on unequal inputs giving unequal outputs, which holds for weights that
began at random, but not for a kernel that was set to zero.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flappylab.agents import lanes
from flappylab.agents.lanes import LANES, Lanes, load, spread, store, where_positive
from flappylab.compiled import in_place

Floats = NDArray[np.float32]
Indices = NDArray[np.int64]
TILE = LANES * LANES
CACHED_WEIGHTS = 2**18  # a larger layer is fetched from memory a tile ahead
VISIT = np.dtype([(name, np.int64) for name in ("source", "target", "share", "bits")])


class Rows(NamedTuple):
    """A layer's input: the listed cells of 64 numbers, by group and then by sample."""

    group_of: Indices  # by cell: a group shares its weights; -1 on the border
    bounds: Indices  # [sample, group]: the first row
    samples: NDArray[np.uint32]
    cells: NDArray[np.uint32]
    bits: Indices  # which of a row's numbers are not zero
    values: Floats
    gradients: Floats  # all zero between updates; empty for pixels


class Layer(NamedTuple):
    weights: Floats  # Adam's state, each part flat as [group, tile, input, output]
    targets: Indices  # [cell, tile]: where the products go in the output; -1 on the border
    sums: Floats  # [sample, output] for a chunk of samples
    black: Floats  # the black screen's output before ReLU; minus infinity on the border
    shares: Floats  # [cell, tile, 64]: black products, or backwards errors; empty for pixels
    visits: NDArray[np.void]  # where each row that passes one tile finds its numbers


@in_place
def read_frames(
    pairs: NDArray[np.uint16],
    places: NDArray[np.uint32],
    blocks: NDArray[np.uint16],
    rows: Rows,
    first: int,
) -> None:
    """Move each state's pixels, two at a time, to their `places` in `blocks`, and list those."""
    for sample in range(len(pairs)):
        for index in range(len(places)):
            blocks[places[index]] = pairs[sample, index]
        _begin_sample(rows, first + sample)
        for cell in range(len(rows.group_of)):
            pixels = lanes.load_bytes(blocks, cell * LANES // 2)
            if lanes.nonzero_bits(pixels):
                _append(rows, first + sample, cell, pixels * spread(np.float32(1 / 255)))


@in_place
def convolve(layer: Layer, rows: Rows, out: Rows, samples: int) -> None:
    """`black` comes holding the biases. `sums` comes all zero, and is left so."""
    chunk, stride = layer.sums.shape
    for first in range(0, samples, chunk):
        last = min(first + chunk, samples)
        multiply(layer, rows, first, last)
        for sample in range(first, last):
            _activate(layer, (sample - first) * stride, out, sample)


@in_place
def multiply(layer: Layer, rows: Rows, first: int, last: int) -> None:
    """Add these samples' products to `sums`. A tile stays in the fastest cache while they pass."""
    groups, tiles = rows.bounds.shape[1], layer.targets.shape[1]
    for group in range(groups):
        for tile in range(tiles):
            start, asked = (group * tiles + tile) * TILE, 0
            for visit in layer.visits[: list_visits(layer, rows, group, tile, first, last)]:
                if layer.weights.shape[1] > CACHED_WEIGHTS:
                    _prefetch(layer.weights, start + TILE, visit.bits & ~asked)
                    asked |= visit.bits
                product = combine(visit.bits, rows.values, visit.source, layer.weights, start)
                if visit.source < rows.bounds[1, group] * LANES:
                    store(layer.shares, visit.share, product)
                elif len(layer.shares):
                    product = product - load(layer.shares, visit.share)
                store(layer.sums, visit.target, load(layer.sums, visit.target) + product)


@in_place
def _prefetch(tiles: Floats, start: int, bits: int) -> None:
    while bits:
        lanes.prefetch(tiles, start + lanes.lowest_bit(bits) * LANES)
        bits &= bits - 1


@in_place
def list_visits(layer: Layer, rows: Rows, group: int, tile: int, first: int, last: int) -> int:
    """List the rows that feed the picture through this tile, and return how many there are."""
    count, tiles, stride = np.uint64(0), layer.targets.shape[1], layer.sums.shape[1]
    for row in range(np.uint64(rows.bounds[first, group]), np.uint64(rows.bounds[last, group])):
        visit, target = layer.visits[count], layer.targets[rows.cells[row], tile]
        visit.source, visit.bits = np.int64(row) * LANES, rows.bits[row]
        visit.target = (rows.samples[row] - first) * stride + target
        visit.share = (rows.cells[row] * tiles + tile) * LANES
        count += np.uint64(target >= 0)
    return int(np.int64(count))


@in_place
def combine(bits: int, factors: Floats, source: int, tiles: Floats, start: int) -> Lanes:
    """The 64 factors from `source` times the tile at `start`, where `bits` marks those not zero."""
    product = lanes.zeros()
    while bits:
        lane = lanes.lowest_bit(bits)
        bits &= bits - 1
        factor = lanes.load_one(factors, source + lane)
        product = product + factor * load(tiles, start + lane * LANES)
    return product


@in_place
def _activate(layer: Layer, start: int, out: Rows, sample: int) -> None:
    _begin_sample(out, sample)
    for cell in range(len(out.group_of)):
        at = cell * LANES
        sums = load(layer.sums, start + at)
        if out.group_of[cell] >= 0 and (sample == 0 or lanes.nonzero_bits(sums)):
            own = load(layer.black, at) + sums
            store(layer.sums, start + at, lanes.zeros())
            if sample == 0:
                store(layer.black, at, own)
            _append(out, sample, cell, where_positive(own, own))


@in_place
def _begin_sample(rows: Rows, sample: int) -> None:
    for group in range(rows.bounds.shape[1]):
        rows.bounds[sample + 1, group] = rows.bounds[sample, group]


@in_place
def _append(rows: Rows, sample: int, cell: int, values: Lanes) -> None:
    group = rows.group_of[cell]
    row = rows.bounds[sample + 1, group]
    rows.bounds[sample + 1, group] = row + 1
    rows.samples[row], rows.cells[row] = sample, cell
    rows.bits[row] = lanes.nonzero_bits(values)
    store(rows.values, row * LANES, values)
