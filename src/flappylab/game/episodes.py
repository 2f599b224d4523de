"""Played episodes, and the one way that they become a score."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

EPISODE = np.dtype(
    [
        ("score", np.int64),
        ("frames", np.int64),
        ("capped", np.int64),  # 1 if it was stopped without a crash
        ("reward", np.float64),  # in total; 0 unless the agent counts it
    ]
)
Episodes = NDArray[np.void]
NO_EPISODES: Episodes = np.zeros(0, EPISODE)
LAST_EPISODES = 100  # the article's window for a tabular run's final score


def episodes_of(
    score: ArrayLike, frames: ArrayLike, capped: ArrayLike = 0, reward: ArrayLike = 0
) -> Episodes:
    episodes = np.empty(np.size(score), EPISODE)
    episodes["score"], episodes["frames"] = score, frames
    episodes["capped"], episodes["reward"] = capped, reward
    return episodes


def pipes_per_crash(pipes: ArrayLike, crashes: ArrayLike) -> Any:
    """The mean score, if no episode was capped. With no crash, the pipes."""
    return np.divide(pipes, np.maximum(crashes, 1))


class Tally(NamedTuple):
    episodes: int
    pipes: int
    crashes: int

    @property
    def capped(self) -> int:
        return self.episodes - self.crashes

    @property
    def score(self) -> float:
        return float(pipes_per_crash(self.pipes, self.crashes))

    @property
    def lower_bound(self) -> float:
        """The one-sided 95% Poisson bound on pipes per crash; about pipes / 3 with no crash."""
        from scipy.special import gammaincinv  # slow to import, and training has no use for it

        return float(self.pipes / gammaincinv(self.crashes + 1, 0.95))


def tally(episodes: Episodes) -> Tally:
    return Tally(len(episodes), int(episodes["score"].sum()), int((episodes["capped"] == 0).sum()))
