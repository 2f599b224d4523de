"""ε-greedy exploration and its schedules."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flappylab.compiled import compiled
from flappylab.game.streams import uniform
from flappylab.settings.common import Epsilon

EVEN_ODDS = 0.5  # of a flap, among random actions


def epsilon_at(epsilon: Epsilon, elapsed: ArrayLike) -> NDArray[np.float64]:
    """ε after so many episodes or steps."""
    count = np.asarray(elapsed, np.float64)
    if epsilon.end is None:
        return np.full_like(count, epsilon.start)
    if epsilon.over is not None:
        return np.interp(count, (0, epsilon.over), (epsilon.start, epsilon.end))
    assert epsilon.decay is not None
    return np.maximum(epsilon.start * epsilon.decay**count, epsilon.end)


@compiled
def explore(flap: bool, epsilon: float, stream: int, index: int, flap_share: float) -> bool:
    """With probability ε, a random action in place of the greedy one."""
    if epsilon > 0:
        draw = uniform(stream, index)
        if draw < epsilon:
            return draw < epsilon * flap_share
    return flap


@compiled
def choose_flaps(
    q: NDArray[np.float32],
    epsilon: float,
    streams: NDArray[np.int64],
    index: int,
    flap_share: float,
) -> NDArray[np.bool_]:
    flaps = np.empty(len(q), np.bool_)
    for game in range(len(q)):
        flaps[game] = explore(q[game, 1] > q[game, 0], epsilon, streams[game], index, flap_share)
    return flaps


def probe_schedule(epsilon: Epsilon) -> list[float]:
    """ε far beyond where a miniature gets."""
    return list(epsilon_at(epsilon, 10.0 ** np.arange(9)).tolist())
