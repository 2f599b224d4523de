"""Observations as networks get them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flappylab.settings.neural import SEEN_COLUMNS, GymDqn, Neural, PixelDqn, Pqn

Encoder = Callable[[NDArray[Any]], NDArray[Any]]  # of a batch

# For PQN, each feature's middle and gain: a few pixels of height decide a crash.
_MIDDLES = np.array([0.3, 0.26, 0.46] * 3 + [0.36, 0, 0.2])
_GAINS = np.array([8, 32, 2, 2, 32, 2, 1, 4, 1, 40, 2, 1.5])
_SEEN = slice(SEEN_COLUMNS.start, SEEN_COLUMNS.stop, SEEN_COLUMNS.step)
LONGEST_FALL = 30  # frames since a flap that are told apart


def encoder_of(settings: Neural) -> Encoder:
    if isinstance(settings, PixelDqn):
        return lambda frames: np.rint(frames * 255).astype(np.uint8)
    if settings.sense == "pixels":
        return lambda frames: frames[:, _SEEN].swapaxes(1, 2).reshape(len(frames), -1)
    if isinstance(settings, GymDqn | Pqn) and (step := settings.ray_step):
        return lambda rays: (1 - rays[:, ::step]).astype(np.float32)  # so that empty space is 0
    if isinstance(settings, Pqn) and settings.sense == "features":
        return lambda features: ((features - _MIDDLES) * _GAINS).astype(np.float32)
    return lambda observations: observations.astype(np.float32)


class Memory:
    """Each game's state: its newest observations, encoded, newest first."""

    def __init__(self, settings: Neural, first: NDArray[Any]) -> None:
        self._encoder, self._counts_frames = encoder_of(settings), isinstance(settings, Pqn)
        self.since_flap = np.zeros(len(first), np.float32)
        self.states = np.repeat(self._encode(first, self.since_flap), settings.history, axis=1)

    def push(self, observations: NDArray[Any], flaps: NDArray[np.bool_]) -> None:
        self.since_flap = np.minimum(self.since_flap + 1, LONGEST_FALL) * ~flaps
        newest = self._encode(observations, self.since_flap)
        older = self.states[:, :-1]
        self.states = np.concatenate([newest, older], axis=1) if older.size else newest

    def restart(self, games: NDArray[np.bool_], first: NDArray[Any]) -> None:
        self.since_flap[games] = 0
        self.states[games] = self._encode(first, self.since_flap[games])

    def keep(self, games: NDArray[np.bool_]) -> None:
        self.since_flap, self.states = self.since_flap[games], self.states[games]

    def _encode(self, observations: NDArray[Any], since_flap: NDArray[Any]) -> NDArray[Any]:
        encoded = self._encoder(observations)
        if self._counts_frames:
            encoded = np.column_stack([encoded, since_flap / 8])
        return encoded[:, None]
