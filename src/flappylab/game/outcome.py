"""What one step of an arena gives."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Outcome(NamedTuple):
    observations: NDArray[Any]  # after a crash, the new game's first
    rewards: NDArray[np.float64]
    crashed: NDArray[np.bool_]
    scores: NDArray[np.int64]  # after a crash, the finished game's
