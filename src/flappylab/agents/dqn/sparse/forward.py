"""The forward pass. A state's output is the black screen's, plus what its listed cells change."""

import numpy as np
from numpy.typing import NDArray

from flappylab.agents.dqn.sparse.layer import (
    BLACK,
    CHUNK,
    TILE,
    Entries,
    Layer,
    Scratch,
    list_entries,
    place,
)
from flappylab.agents.dqn.sparse.tiling import BLOCKS, FRAMES_A_CELL, Floats
from flappylab.agents.neural import lanes
from flappylab.agents.neural.lanes import LANES, Lanes, load, store
from flappylab.compiled import in_place
from flappylab.game.geometry import FRAME_SIDE

Layers = tuple[Layer, ...]
PixelPairs = NDArray[np.uint16]
CELL_PAIRS = LANES // 2
CACHED_WEIGHTS = 2**18  # a larger layer is fetched from memory a tile ahead


@in_place
def convolve_black(layers: Layers, scratch: Scratch) -> None:
    """Each `black_sums` comes holding the biases."""
    _convolve(layers, scratch, BLACK, BLACK + 1, 0)


@in_place
def convolve_states(
    layers: Layers,
    scratch: Scratch,
    frames: PixelPairs,
    times: tuple[int, int],
    states: tuple[int, int],
    shift: int,
) -> None:
    """For these ranges of `frames` [state, time, y, x].

    State n takes slot n + 1, and a slot `shift` further on in the dense layer.
    """
    for first in range(states[0], states[1], CHUNK):
        last = min(first + CHUNK, states[1])
        for state in range(first, last):
            for time in range(times[0], times[1]):
                _cut_into_blocks(frames[state, time], time - times[0], scratch.blocks)
            _list_blocks(scratch.blocks, layers[0], state + 1)
        _convolve(layers, scratch, first + 1, last + 1, shift)


@in_place
def multiply_dense(layer: Layer, scratch: Scratch, first: int, sums: Floats, shard: int) -> None:
    """Fill one shard of `sums` [shard, slot, unit] with its share of the cells' products."""
    shards, slots, stride = sums.shape
    part = sums[shard]
    lanes.clear(part)
    for group in range(shard, len(layer.cells), shards):
        entries = scratch.entries[: list_entries(layer, group, first, slots, scratch.entries)]
        _multiply(layer, group, entries, part, 0, stride)


@in_place
def combine(bits: int, factors: Floats, source: int, tiles: Floats, start: int) -> Lanes:
    """The 64 factors from `source` times the tile at `start`, where `bits` marks those not zero."""
    product = lanes.zeros()
    while bits:
        lane = lanes.lowest_bit(bits)
        bits &= bits - 1
        factor = lanes.load_one(factors, source + lane)
        product = lanes.multiply_add(factor, load(tiles, start + lane * LANES), product)
    return product


@in_place
def _cut_into_blocks(frame: PixelPairs, time: int, blocks: PixelPairs) -> None:
    """The frame has a border of one pair, so a line's first and last blocks are half empty."""
    group, depth = divmod(time, FRAMES_A_CELL)
    for y in range(FRAME_SIDE):
        line, cell = frame[y], (group * BLOCKS + (y + 2) // 4) * BLOCKS
        out = blocks[cell * CELL_PAIRS + depth * 8 + (y + 2) % 4 * 2 :]
        out[1], out[(BLOCKS - 1) * CELL_PAIRS] = line[0], line[FRAME_SIDE // 2 - 1]
        for x in range(1, BLOCKS - 1):
            out[x * CELL_PAIRS], out[x * CELL_PAIRS + 1] = line[2 * x - 1], line[2 * x]


@in_place
def _list_blocks(blocks: PixelPairs, layer: Layer, slot: int) -> None:
    layer.listed[slot] = False
    for cell in range(layer.listed.shape[1]):
        pixels = lanes.load_bytes(blocks, cell * CELL_PAIRS)
        if lanes.nonzero_bits(pixels):
            _list(layer, slot, cell, pixels * lanes.spread(np.float32(1 / 255)))


@in_place
def _convolve(layers: Layers, scratch: Scratch, first: int, last: int, shift: int) -> None:
    for depth in range(len(layers) - 1):
        layer, above = layers[depth], layers[depth + 1]
        stride, moved = layer.black_sums.size, shift if depth == len(layers) - 2 else 0
        for group in range(len(layer.cells)):
            entries = scratch.entries[: list_entries(layer, group, first, last, scratch.entries)]
            _multiply(layer, group, entries, scratch.sums, first, stride)
        for slot in range(first, last):
            _activate(layer, scratch.sums[(slot - first) * stride :], above, slot + moved)


@in_place
def _multiply(
    layer: Layer, group: int, entries: Entries, sums: Floats, first: int, stride: int
) -> None:
    """A tile stays in the fastest cache while all the entries pass it."""
    tiles, needed, pace = layer.targets.shape[1], 0, 0
    if layer.tiles.size > CACHED_WEIGHTS and len(entries):
        pace = -(-LANES // len(entries))
        for entry in entries:
            needed |= entry.bits
    for tile in range(tiles):
        start, to_fetch = (group * tiles + tile) * TILE, needed
        for entry in entries:
            target = layer.targets[np.uint64(entry.cell), np.uint64(tile)]
            if target < 0:
                continue
            for _ in range(pace):
                lanes.prefetch(layer.tiles, start + TILE + lanes.lowest_bit(to_fetch) * LANES)
                to_fetch &= to_fetch - 1
            source = place(layer, entry.slot, entry.cell)
            product = combine(entry.bits, layer.inputs, source, layer.tiles, start)
            if entry.slot == BLACK:
                store(layer.black_products, (entry.cell * tiles + tile) * LANES, product)
            elif len(layer.black_products):
                product = product - load(layer.black_products, (entry.cell * tiles + tile) * LANES)
            lanes.add_to(sums, (entry.slot - first) * stride + target, product)


@in_place
def _activate(layer: Layer, sums: Floats, above: Layer, slot: int) -> None:
    """Apply ReLU to the cells that changed, and list them as the next layer's input."""
    above.listed[slot] = False
    for cell in range(above.listed.shape[1]):
        change = load(sums, cell * LANES)
        if slot == BLACK or lanes.nonzero_bits(change):
            output = load(layer.black_sums, cell * LANES) + change
            store(sums, cell * LANES, lanes.zeros())
            if slot == BLACK:
                store(layer.black_sums, cell * LANES, output)
            _list(above, slot, cell, lanes.where_positive(output, output))


@in_place
def _list(layer: Layer, slot: int, cell: int, values: Lanes) -> None:
    layer.listed[slot, cell], layer.bits[slot, cell] = True, lanes.nonzero_bits(values)
    store(layer.inputs, place(layer, slot, cell), values)
