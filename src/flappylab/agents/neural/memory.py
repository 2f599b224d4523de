"""Each game's state for a network: its newest observations, encoded, newest first."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from flappylab.agents.neural.encoding import Encoding
from flappylab.compiled import in_place

LONGEST_FALL = 30  # frames since a flap that are told apart


class Memory:
    def __init__(self, encoding: Encoding, history: int, first: NDArray[Any]) -> None:
        self._encoding = encoding
        self.since_flap = np.zeros(len(first), np.float32)
        self.states = np.repeat(encode(encoding, first)[:, None], history, axis=1)

    def see(self, observations: NDArray[Any], flaps: NDArray[np.bool_]) -> None:
        """`states` changes in place."""
        _push(self._encoding, observations, flaps, self.since_flap, self.states)

    def restart(self, games: NDArray[np.bool_], first: NDArray[Any]) -> None:
        self.since_flap[games] = 0
        self.states[games] = encode(self._encoding, first)[:, None]

    def keep(self, games: NDArray[Any]) -> None:
        self.since_flap, self.states = self.since_flap[games], self.states[games]


def encode(encoding: Encoding, observations: NDArray[Any]) -> NDArray[Any]:
    count = len(observations)
    states = np.empty((count, 1, *encoding.shape), encoding.dtype)
    _push(encoding, observations, np.ones(count, np.bool_), np.zeros(count, np.float32), states)
    return states[:, 0]


def _push(
    encoding: Encoding,
    observations: NDArray[Any],
    flaps: NDArray[np.bool_],
    since_flap: NDArray[np.float32],
    states: NDArray[Any],
) -> None:
    count, history = states.shape[:2]
    flat = observations.reshape(count, -1), states.reshape(count, history, -1)
    _shift_in(encoding.picks, encoding.middles, encoding.gains, flaps, since_flap, *flat)


@in_place
def _shift_in(
    picks: NDArray[np.int64],
    middles: NDArray[np.float64],
    gains: NDArray[np.float64],
    flaps: NDArray[np.bool_],
    since_flap: NDArray[np.float32],
    observations: NDArray[Any],
    states: NDArray[Any],
) -> None:
    for game in range(len(states)):
        for age in range(states.shape[1] - 1, 0, -1):
            older, newer = states[game, age], states[game, age - 1]
            for index in range(len(older)):
                older[index] = newer[index]
        newest, seen = states[game, 0], observations[game]
        for index in range(len(picks)):
            value = np.float32((seen[np.uint64(picks[index])] - middles[index]) * gains[index])
            newest[index] = np.rint(value) if states.itemsize == 1 else value
        since_flap[game] = 0 if flaps[game] else min(since_flap[game] + 1, LONGEST_FALL)
        if len(newest) > len(picks):
            newest[len(picks)] = since_flap[game] / 8
