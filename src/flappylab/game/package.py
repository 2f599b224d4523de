"""The real flappy-bird-gymnasium package behind the `Arena` interface."""

from itertools import compress
from typing import Any

import numpy as np
from flappy_bird_gymnasium import FlappyBirdEnv
from numpy.typing import NDArray

from flappylab.game.definitions import Setup
from flappylab.game.outcome import Outcome
from flappylab.state import Arrays


class PackageArena:
    """Each game is seeded by its stream and number, so its flaps are enough to restore it."""

    def __init__(self, setup: Setup, streams: NDArray[np.int64]) -> None:
        self.streams = streams
        self.envs = [
            FlappyBirdEnv(
                use_lidar=setup.observation == "lidar",
                pipe_gap=setup.gap,
                normalize_obs=setup.normalised,
            )
            for _ in streams
        ]
        self.finished = np.zeros(len(streams), np.int64)
        self.flaps: list[list[bool]] = [[] for _ in streams]
        self.restart()

    def restart(self) -> None:
        self.observations = np.array([self._restart(index) for index in range(len(self.envs))])

    def keep(self, games: NDArray[np.bool_]) -> None:
        self.envs, self.flaps = list(compress(self.envs, games)), list(compress(self.flaps, games))
        self.streams, self.finished = self.streams[games], self.finished[games]
        self.observations = self.observations[games]

    def observe(self) -> NDArray[Any]:
        return self.observations.copy()

    def step(self, flaps: NDArray[np.bool_]) -> Outcome:
        results = [self._step(index, flap) for index, flap in enumerate(flaps)]
        rewards, crashed, scores = map(np.array, zip(*results, strict=True))
        return Outcome(self.observe(), rewards.astype(float), crashed, scores)

    def snapshot(self) -> Arrays:
        flaps = {f"flaps{index}": np.array(made, bool) for index, made in enumerate(self.flaps)}
        return {"finished": self.finished} | flaps

    def restore(self, snapshot: Arrays) -> None:
        self.finished[:] = snapshot["finished"]
        self.restart()
        for index in range(len(self.envs)):
            for flap in snapshot[f"flaps{index}"]:
                self._step(index, flap)

    def _restart(self, index: int) -> NDArray[Any]:
        self.flaps[index] = []
        seed = (int(self.streams[index]) + int(self.finished[index])) % 2**64
        return self.envs[index].reset(seed=seed)[0]

    def _step(self, index: int, flap: bool) -> tuple[float, bool, int]:
        self.flaps[index].append(flap)
        self.observations[index], reward, crashed, _, info = self.envs[index].step(int(flap))
        if crashed:
            self.finished[index] += 1
            self.observations[index] = self._restart(index)
        return reward, crashed, info["score"]
