"""The shapes of the article's three convolutions, each with "same" padding."""

from collections.abc import Iterator
from typing import NamedTuple

from flappylab.game.geometry import FRAME_SIDE


class Convolution(NamedTuple):
    filters: int
    size: int
    stride: int
    side: int  # of its output


def _stack(*layers: tuple[int, int, int]) -> Iterator[Convolution]:
    side = FRAME_SIDE
    for filters, size, stride in layers:
        side = -(-side // stride)
        yield Convolution(filters, size, stride, side)


CONVOLUTIONS = tuple(_stack((32, 8, 4), (64, 4, 2), (64, 3, 1)))


def kernel_shapes(history: int) -> list[tuple[int, int, int, int]]:
    channels = [history, *(layer.filters for layer in CONVOLUTIONS)]
    return [
        (layer.size, layer.size, inputs, layer.filters)
        for layer, inputs in zip(CONVOLUTIONS, channels, strict=False)
    ]
