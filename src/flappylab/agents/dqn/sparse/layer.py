"""The arrays that the kernels work on.

A layer keeps its input for each *slot*. Slot 0 holds the black screen, and the others hold states.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flappylab.agents.dqn.sparse.tiling import Floats, Indices, Tiling
from flappylab.agents.neural.lanes import LANES, LINE
from flappylab.compiled import in_place

BLACK = 0  # the black screen's slot
TILE = LANES * LANES
CHUNK = 4  # states whose convolutions fit the second-level cache together
WEIGHTS, MEANS, SQUARES = ADAM_PARTS = range(3)
ENTRY = np.dtype([(name, np.int64) for name in ("slot", "cell", "bits")])
Entries = NDArray[np.void]


class Layer(NamedTuple):
    tiles: Floats  # the weights, flat as [group, tile, input lane, output lane]
    adam: Floats  # [part, weight]; a convolution's tiles are transposed here
    biases: Floats  # [part, channel]
    cells: Indices  # [group, member]: the cells that share their weights
    targets: Indices  # [cell, tile]: where a product goes in the output; -1 on the border
    listed: NDArray[np.bool_]  # [slot, cell]: whether the cell differs from the black screen's
    bits: Indices  # [slot, cell]: which lanes of a listed cell are not zero
    inputs: Floats  # [slot, cell × 64], valid in listed cells
    gradients: Floats  # of the loss by `inputs`; all zero between updates
    black_products: Floats  # [cell × tile, 64]; empty in the first layer, whose black input is 0
    black_sums: Floats  # the black screen's output before ReLU; minus infinity on the border


class Scratch(NamedTuple):
    """One thread's working memory."""

    sums: Floats  # a chunk's outputs before ReLU, or their errors; all zero between uses
    entries: Entries
    blocks: NDArray[np.uint16]  # one state's pixels, in pairs, as the first layer's cells
    users: Indices  # [lane]: how many slots are not zero there, and then which


class Totals(NamedTuple):
    """What one shard of a batch adds to a convolution's gradients."""

    tiles: Floats  # transposed, as in `Layer.adam`
    errors: Floats  # at each output
    black_gradients: Floats


def zeros(*shape: int) -> Floats:
    """Starting on a cache line, which halves the cost of a load."""
    size = math.prod(shape)
    spare = np.zeros(size + LINE, np.float32)
    return spare[-spare.ctypes.data // spare.itemsize % LINE :][:size].reshape(shape)


def make_layer(tiling: Tiling, slots: int, is_first: bool, is_dense: bool) -> Layer:
    groups, cells = range(tiling.group_of.max() + 1), len(tiling.group_of)
    adam = zeros(len(ADAM_PARTS), len(tiling.weights))
    return Layer(
        tiles=adam[WEIGHTS] if is_dense else zeros(len(tiling.weights)),
        adam=adam,
        biases=zeros(len(ADAM_PARTS), len(tiling.biases)),
        cells=np.array([np.flatnonzero(tiling.group_of == group) for group in groups]),
        targets=tiling.targets,
        listed=np.zeros((slots, cells), np.bool_),
        bits=np.zeros((slots, cells), np.int64),
        # The spare line keeps the slots from sharing the same few sets of the cache.
        inputs=zeros(slots, cells * LANES + LINE),
        gradients=zeros(0 if is_first else slots, cells * LANES + LINE),
        black_products=zeros(0 if is_first else tiling.targets.size, LANES),
        black_sums=zeros(*tiling.border.shape),
    )


def make_scratch(layers: tuple[Layer, ...]) -> Scratch:
    slots, first_cells = layers[0].listed.shape
    return Scratch(
        sums=zeros(CHUNK * max(layer.black_sums.size for layer in layers)),
        entries=np.zeros(CHUNK * first_cells + slots, ENTRY),
        blocks=np.zeros(first_cells * LANES // 2, np.uint16),
        users=np.zeros((LANES, slots + 1), np.int64),
    )


def make_totals(layer: Layer) -> Totals:
    inputs = layer.listed.shape[1] * LANES if len(layer.gradients) else 0
    return Totals(zeros(layer.tiles.size), zeros(layer.black_sums.size), zeros(inputs))


@in_place
def list_entries(layer: Layer, group: int, first: int, last: int, room: Entries) -> int:
    """Put the group's listed cells of these slots into `room`, and return their number."""
    count = np.uint64(0)
    for slot in range(first, last):
        for cell in layer.cells[group]:
            entry, at = room[count], (np.uint64(slot), np.uint64(cell))
            entry.slot, entry.cell, entry.bits = slot, cell, layer.bits[at]
            count += np.uint64(layer.listed[at])  # with no branch to mispredict
    return int(np.int64(count))


@in_place
def place(layer: Layer, slot: int, cell: int) -> int:
    """Of a cell in `inputs` and `gradients`."""
    return slot * layer.inputs.shape[1] + cell * LANES


@in_place
def transpose(tiles: Floats, out: Floats) -> None:
    for start in range(0, len(tiles), TILE):
        for row in range(LANES):
            for lane in range(LANES):
                source = np.uint64(start + lane * LANES + row)
                out[np.uint64(start + row * LANES + lane)] = tiles[source]
