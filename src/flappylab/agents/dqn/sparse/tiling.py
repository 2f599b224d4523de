"""The article's convolutions and first dense layer, cut into tiles of 64 by 64 weights.

A layer's input and output are pictures with a border, cut into cells of 64 numbers. A
kernel of n strides a side carries each cell to a square of n by n places of the output. The first
of those lies furthest back, and so sees the cell through the kernel's far corner: hence the flips.
The output's border is n - 1 wide, so that no square leaves it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flappylab.agents.dqn.sparse.lanes import LANES

Floats = NDArray[np.float32]
Indices = NDArray[np.int64]
BLOCKS = 21  # of 4 by 4 pixels, along a frame with its border of 2
FRAMES_A_CELL = 4


class Tiling(NamedTuple):
    weights: Indices  # each tiled weight's place in the Keras kernel, or -1 for a spare one
    biases: Indices  # likewise
    group_of: Indices  # by cell: a group shares its weights; -1 on the border
    targets: Indices  # [cell, tile]: where the products go in the output; -1 on the border
    border: Floats  # [place, channel] of the output: 0, or minus infinity on the border


def tilings(history: int, units: int) -> list[Tiling]:
    return [_first(history), _second(), _third(), _dense(units)]


def _first(history: int) -> Tiling:
    """8 by 8, stride 4. A cell is a block of four frames, and a tile feeds two neighbours."""
    kernel = _places((8, 8, history, 32), axis=2, multiple=FRAMES_A_CELL)
    # [stride down, line in it, stride across, pixel in it, group, frame, filter]
    kernel = kernel.reshape(2, 4, 2, 4, -1, FRAMES_A_CELL, 32)[::-1, :, ::-1]
    group, y, x = np.indices((kernel.shape[4], BLOCKS, BLOCKS)).reshape(3, -1)
    weights = kernel.transpose(4, 0, 5, 1, 3, 2, 6)  # [group, tile, 3 of input, 2 of output]
    return _convolution(weights, group, y * 22 + x, np.array([0, 22]), _border(20, 1, 32))


def _second() -> Tiling:
    """4 by 4, stride 2. A cell is two neighbours, and odd and even lines have their own weights."""
    # [stride down, line in it, stride across, neighbour, channel, filter]
    kernel = _places((4, 4, 32, 64)).reshape(2, 2, 2, 2, 32, 64)[::-1, :, ::-1]
    y, x = np.indices((22, 11)).reshape(2, -1)
    group = np.where((y > 0) & (y < 21), y % 2, -1)
    weights = kernel.swapaxes(0, 1)
    return _convolution(weights, group, y // 2 * 12 + x, _square(2, 12), _border(10, 1, 64))


def _third() -> Tiling:
    """3 by 3, stride 1."""
    weights = _places((3, 3, 64, 64))[::-1, ::-1]
    group = np.pad(np.zeros((10, 10), int), 1, constant_values=-1).ravel()
    return _convolution(weights, group, _square(12, 14), _square(3, 14), _border(10, 2, 64))


def _dense(units: int) -> Tiling:
    """Each place in the picture is a group."""
    kernel = _places((100, LANES, units), axis=2, multiple=LANES)
    weights = kernel.reshape(100, LANES, -1, LANES).swapaxes(1, 2).ravel()
    biases = _places((units,), multiple=LANES)
    group = np.pad(_places((10, 10)), 2, constant_values=-1).ravel()
    targets = np.tile(np.arange(0, len(biases), LANES), (len(group), 1))
    return Tiling(weights, biases, group, targets, np.zeros((1, len(biases)), np.float32))


def _convolution(
    weights: Indices, group_of: Indices, corners: Indices, shifts: Indices, border: Floats
) -> Tiling:
    """A cell's tiles feed the places at its corner plus their shifts."""
    width = border.shape[1]
    targets = (corners[:, None] + shifts) * width
    inside = (border.take(targets) == 0) | (border.take(targets + LANES - 1) == 0)
    biases = _places((width,), multiple=LANES)
    return Tiling(weights.ravel(), biases, group_of, np.where(inside, targets, -1), border)


def _places(shape: tuple[int, ...], axis: int = 0, multiple: int = 1) -> Indices:
    spare = [(0, -size % multiple if index == axis else 0) for index, size in enumerate(shape)]
    return np.pad(np.arange(np.prod(shape)).reshape(shape), spare, constant_values=-1)


def _square(side: int, line: int) -> Indices:
    """The places of a square, in a picture with so many places a line."""
    return (np.arange(side)[:, None] * line + np.arange(side)).ravel()


def _border(side: int, thickness: int, channels: int) -> Floats:
    inside = np.zeros((side, side), np.float32)
    return np.pad(inside, thickness, constant_values=-np.inf).reshape(-1, 1).repeat(channels, 1)
