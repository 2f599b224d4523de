"""How an observation becomes a network's input."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Encoding(NamedTuple):
    """Input i is (observation[picks[i]] - middles[i]) × gains[i], for a flattened observation."""

    picks: NDArray[np.int64]
    middles: NDArray[np.float64]
    gains: NDArray[np.float64]
    shape: tuple[int, ...]
    dtype: type[Any]  # bytes are rounded
    counts_frames: bool  # a last input tells the frames since the agent's own last flap

    @property
    def bytes(self) -> int:
        return math.prod(self.shape) * np.dtype(self.dtype).itemsize


def make_encoding(
    picks: ArrayLike,
    middles: ArrayLike = 0,
    gains: ArrayLike = 1,
    dtype: type[Any] = np.float32,
    counts_frames: bool = False,
) -> Encoding:
    flat = np.ravel(picks).astype(np.int64)
    shape = (flat.size + 1,) if counts_frames else np.shape(picks)
    middles, gains = (np.full(flat.size, values, float) for values in (middles, gains))
    return Encoding(flat, middles, gains, shape, dtype, counts_frames)
