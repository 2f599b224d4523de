"""The article's convolutions and first dense layer, cut into tiles of 64 by 64 weights.

A layer's input and output are pictures with a border, cut into cells of 64 numbers. A
kernel of n strides a side carries each cell to a square of n by n places of the output. The first
of those lies furthest back, and so sees the cell through the kernel's far corner: hence the flips.
The output's border is n - 1 wide, so that no square leaves it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flappylab.agents.dqn.convolutions import CONVOLUTIONS, Convolution, kernel_shapes
from flappylab.agents.neural.lanes import LANES

Floats = NDArray[np.float32]
Indices = NDArray[np.int64]
FIRST, SECOND, THIRD = CONVOLUTIONS
BLOCKS = FIRST.side + 1  # of 4 by 4 pixels, along a frame with its border of 2
FRAMES_A_CELL = 4


class Tiling(NamedTuple):
    weights: Indices  # each tiled weight's place in the Keras kernel, or -1 for a spare one
    biases: Indices  # likewise
    group_of: Indices  # by cell: a group shares its weights; -1 on the border
    targets: Indices  # [cell, tile]: where the products go in the output; -1 on the border
    border: Floats  # [place, channel] of the output: 0, or minus infinity on the border


def tilings(history: int, units: int) -> list[Tiling]:
    first, second, third = kernel_shapes(history)
    return [_first(first), _second(second), _third(third), _dense(units)]


def _first(shape: tuple[int, ...]) -> Tiling:
    """A cell is a block of four frames, and a tile feeds two neighbours."""
    kernel, line = _places(shape, axis=2, multiple=FRAMES_A_CELL), FIRST.side + 2
    # [stride down, line in it, stride across, pixel in it, group, frame, filter]
    axes = 2, FIRST.stride, 2, FIRST.stride, -1, FRAMES_A_CELL, FIRST.filters
    kernel = kernel.reshape(axes)[::-1, :, ::-1]
    group, y, x = np.indices((kernel.shape[4], BLOCKS, BLOCKS)).reshape(3, -1)
    weights = kernel.transpose(4, 0, 5, 1, 3, 2, 6)  # [group, tile, 3 of input, 2 of output]
    return _convolution(weights, group, y * line + x, np.array([0, line]), _border(FIRST))


def _second(shape: tuple[int, ...]) -> Tiling:
    """A cell is two neighbours, and odd and even lines have their own weights."""
    # [stride down, line in it, stride across, neighbour, channel, filter]
    kernel = _places(shape).reshape(2, SECOND.stride, 2, SECOND.stride, *shape[2:])[::-1, :, ::-1]
    lines, line = FIRST.side + 2, SECOND.side + 2
    y, x = np.indices((lines, lines // 2)).reshape(2, -1)
    group = np.where((y > 0) & (y <= FIRST.side), y % 2, -1)
    corners = y // 2 * line + x
    return _convolution(kernel.swapaxes(0, 1), group, corners, _square(2, line), _border(SECOND))


def _third(shape: tuple[int, ...]) -> Tiling:
    """A cell is one place in the picture."""
    group = np.pad(np.zeros((SECOND.side, SECOND.side), int), 1, constant_values=-1).ravel()
    line = THIRD.side + 2 * _thickness(THIRD)
    corners, shifts = _square(SECOND.side + 2, line), _square(THIRD.size, line)
    return _convolution(_places(shape)[::-1, ::-1], group, corners, shifts, _border(THIRD))


def _dense(units: int) -> Tiling:
    """Each place in the picture is a group."""
    places = _places((THIRD.side, THIRD.side))
    kernel = _places((places.size, THIRD.filters, units), axis=2, multiple=LANES)
    weights = kernel.reshape(places.size, LANES, -1, LANES).swapaxes(1, 2).ravel()
    biases = _places((units,), multiple=LANES)
    group = np.pad(places, _thickness(THIRD), constant_values=-1).ravel()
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


def _thickness(layer: Convolution) -> int:
    return layer.size // layer.stride - 1


def _border(layer: Convolution) -> Floats:
    inside = np.zeros((layer.side, layer.side), np.float32)
    picture = np.pad(inside, _thickness(layer), constant_values=-np.inf)
    return picture.reshape(-1, 1).repeat(layer.filters, 1)
