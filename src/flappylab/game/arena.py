"""Many games in lockstep. One that crashes restarts within the same step, as in the article."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from flappylab.compiled import compiled
from flappylab.game.course import RANDOM_COURSE, Course, require_enough
from flappylab.game.definitions import CRASH_ONLY, Rewards, Setup
from flappylab.game.outcome import Outcome
from flappylab.game.physics import Games, new_games, restart, step
from flappylab.game.rules import Rules
from flappylab.game.world import World, reward_of
from flappylab.state import Arrays


class Arena(Protocol):
    def observe(self) -> NDArray[Any]: ...
    def step(self, flaps: NDArray[np.bool_]) -> Outcome: ...
    def restart(self) -> None: ...
    def keep(self, games: NDArray[np.bool_]) -> None: ...
    def snapshot(self) -> Arrays: ...
    def restore(self, snapshot: Arrays) -> None: ...


class CompiledArena:
    def __init__(
        self,
        setup: Setup,
        streams: NDArray[np.int64],
        course: Course = RANDOM_COURSE,
        rewards: Rewards = CRASH_ONLY,
    ) -> None:
        self.world, self.course, self._rewards = World(setup), course, tuple(rewards)
        self.games = new_games(streams).view(np.ndarray)  # a recarray's fields are slow to reach
        self.restart()

    def restart(self) -> None:
        for game in self.games:
            restart(game, self.world.rules, self.course)

    def keep(self, games: NDArray[np.bool_]) -> None:
        self.games = self.games[games]

    def observe(self) -> NDArray[Any]:
        return self.world.observe(self.games)

    def step(self, flaps: NDArray[np.bool_]) -> Outcome:
        crashed, scores = _step_games(self.games, self.world.boxed_rules, self.course, flaps)
        if len(self.course):
            require_enough(self.course, self.games["drawn"].max())
        observations = self.observe()
        rewards = _rewards(self.games, observations, self._rewards, self.world.near_reading)
        return Outcome(observations, rewards, crashed, scores)

    def snapshot(self) -> Arrays:
        return {"games": self.games}

    def restore(self, snapshot: Arrays) -> None:
        self.games[:] = snapshot["games"]


def make_arena(
    setup: Setup,
    streams: NDArray[np.int64],
    course: Course = RANDOM_COURSE,
    rewards: Rewards = CRASH_ONLY,
) -> Arena:
    """The package has its own pipes and rewards."""
    if setup.on_package:
        from flappylab.game.package import PackageArena  # it imports pygame

        return PackageArena(setup, streams)
    return CompiledArena(setup, streams, course, rewards)


@compiled
def _step_games(
    games: Games, boxed_rules: NDArray[Rules], course: Course, flaps: NDArray[np.bool_]
) -> tuple[NDArray[np.bool_], NDArray[np.int64]]:
    crashed, scores = np.empty(len(games), np.bool_), np.empty(len(games), np.int64)
    for index, game in enumerate(games):
        step(game, boxed_rules[0], course, flaps[index])
        crashed[index], scores[index] = game.crashed, game.score
        if game.crashed:
            restart(game, boxed_rules[0], course)
            game.crashed = True  # the step's reward is still to be read
    return crashed, scores


@compiled
def _rewards(
    games: Games, observations: NDArray[Any], rewards: tuple[float, ...], near_reading: float
) -> NDArray[np.float64]:
    earned = np.empty(len(games))
    for index, game in enumerate(games):
        earned[index] = reward_of(game, observations[index], Rewards(*rewards), near_reading)
    return earned
