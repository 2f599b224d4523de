"""Experience replay that stores each observation once and rebuilds the stacks."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flappylab.compiled import compiled
from flappylab.game.outcome import Outcome
from flappylab.game.streams import uniform
from flappylab.state import SavedAttributes

Encoder = Callable[[NDArray[Any]], NDArray[Any]]  # of a batch of observations


class Batches(NamedTuple):
    """Indexed [update, transition]."""

    windows: NDArray[Any]  # history + 1 observations, newest first: next state and state overlap
    flaps: NDArray[np.bool_]
    rewards: NDArray[np.float32]
    crashed: NDArray[np.bool_]


class Replay(SavedAttributes):
    """A ring of rounds. A round holds each game's action, reward and following observation."""

    saved = ("observations", "flaps", "rewards", "crashed", "rounds", "draws")

    def __init__(
        self, first: NDArray[Any], capacity: int, history: int, stream: int, encode: Encoder
    ) -> None:
        first, self.encode = encode(first), encode
        self.history, self.stream = history, stream
        self.rounds_kept = capacity // len(first)
        ring = (self.rounds_kept + history, len(first))
        self.observations = np.zeros((*ring, *first.shape[1:]), first.dtype)
        self.flaps = np.zeros(ring, np.bool_)
        self.rewards = np.zeros(ring, np.float32)
        self.crashed = np.zeros(ring, np.bool_)
        self.rounds = self.draws = 0  # added so far; random numbers used so far
        self.observations[0] = self.observations[len(self.flaps) - history + 1 :] = first

    def add(self, flaps: NDArray[np.bool_], outcome: Outcome) -> None:
        self.rounds += 1
        slot = self.rounds % len(self.flaps)
        self.observations[slot] = self.encode(outcome.observations)
        self.flaps[slot] = flaps
        self.rewards[slot] = outcome.rewards
        self.crashed[slot] = outcome.crashed

    def states(self) -> NDArray[Any]:
        """Each game's newest observations, newest first. A crash does not clear them."""
        slots = (self.rounds - np.arange(self.history)) % len(self.flaps)
        return self.observations[slots].swapaxes(0, 1)

    def sample(self, updates: int, size: int) -> Batches:
        """Batches drawn uniformly, each without replacement."""
        ring, games = self.flaps.shape
        stored = min(self.rounds, self.rounds_kept) * games
        picks, self.draws = _draw(self.stream, self.draws, stored, updates, size)
        ages, game = np.divmod(picks, games)
        slots = (self.rounds - ages[..., None] - np.arange(self.history + 1)) % ring
        rows = slots * games + game[..., None]
        flat = self.observations.reshape(ring * games, *self.observations.shape[2:])
        newest = rows[..., 0]
        return Batches(
            flat.take(rows, axis=0),
            self.flaps.take(newest),
            self.rewards.take(newest),
            self.crashed.take(newest),
        )


@compiled
def _draw(
    stream: int, draws: int, stored: int, updates: int, size: int
) -> tuple[NDArray[np.int64], int]:
    picks = np.empty((updates, size), np.int64)
    for batch in picks:
        filled = 0
        while filled < size:
            batch[filled] = int(uniform(stream, draws) * stored)
            draws += 1
            if batch[filled] not in batch[:filled]:
                filled += 1
    return picks, draws
