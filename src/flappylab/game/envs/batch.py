"""The games behind an environment. A step is three compiled calls, whatever their number."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from gymnasium.utils.seeding import np_random
from numpy.typing import NDArray

from flappylab.compiled import bound, in_place
from flappylab.errors import FlappyError
from flappylab.game.course import Course, require_enough
from flappylab.game.definitions import Rewards
from flappylab.game.envs.options import EnvOptions
from flappylab.game.physics import PAIRS, Games, new_games, restart, step
from flappylab.game.rules import Rules
from flappylab.game.world import World, reward_of

DRAWN_AHEAD = 256
NO_SCORE_LIMIT = 2**62
ALL_IS_WELL, GAPS_RUN_LOW, BAD_ACTION = range(3)
# Whole-pixel rounding makes some of the package's rays a little longer than their reach.
BOUNDS = {"state": (-100, 700), "pixels": (0, 1), "features": (-1, 1), "lidar": (0, 1.01)}


class Batch:
    """The arrays are overwritten at each step."""

    def __init__(self, options: EnvOptions, size: int, restarts_itself: bool = False) -> None:
        self.options, self.restarts_itself = options, restarts_itself
        self.games = new_games(np.zeros(size, np.int64)).view(np.ndarray)
        self.generators = [np_random()[0] for _ in range(size)]
        # A given course is shared. Otherwise each game has the next gap tops of its generator.
        self.is_random = not len(options.course)
        self.courses = (
            np.zeros((size, DRAWN_AHEAD), np.int16) if self.is_random else options.course[None]
        )
        self.games["drawn"] = DRAWN_AHEAD * self.is_random
        world = World(options.setup)
        self.observations = np.zeros((size, *options.setup.shape), world.dtype)
        self.actions, self.scores = np.zeros((2, size), np.int64)
        self.rewards = np.zeros(size)
        self.terminated, self.truncated, self.has_moved = np.zeros((3, size), np.bool_)
        self._bind(world)

    @property
    def observation_space(self) -> Box:
        setup = self.options.setup
        low, high = BOUNDS[setup.observation] if setup.normalised else (-np.inf, np.inf)
        return Box(low, high, setup.shape, self.observations.dtype.type)

    def reseed(self, index: int, generator: np.random.Generator) -> None:
        """Start the game's course and its wing cycle again, too."""
        self.generators[index] = generator
        self.games[index] = new_games(0)[0]
        self.games["drawn"][index] = DRAWN_AHEAD * self.is_random

    def reset(self, indices: Iterable[int]) -> None:
        self._draw_ahead()
        for index in indices:
            restart(self.games[index], self._rules, self.courses[index % len(self.courses)])
            self.terminated[index] = self.truncated[index] = self.scores[index] = 0
        self._draw_ahead()
        self._observe()

    def step(self) -> None:
        """Take `actions`."""
        if trouble := self._move():
            if trouble == BAD_ACTION:
                raise FlappyError(f"each action must be 0 or 1, not {self.actions}")
            self._draw_ahead()
        self._observe()
        self._settle()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._bind(World(self.options.setup))

    def _bind(self, world: World) -> None:
        games, limit = self.games, self.options.score_limit
        ended = self.terminated, self.truncated
        self._rules = world.rules
        self._move = bound(
            _move, games, world.boxed_rules, self.courses, self.actions, *ended,
            self.restarts_itself, self.has_moved,
        )  # fmt: skip
        self._observe = bound(world.observer, *world.observer_arguments, games, self.observations)
        self._settle = bound(
            _settle, games, self.observations, self.has_moved,
            np.array(self.options.rewards), world.near_reading,
            NO_SCORE_LIMIT if limit is None else limit, self.rewards, *ended, self.scores,
        )  # fmt: skip

    def _draw_ahead(self) -> None:
        """Random gap tops come from each game's generator just as the package draws them."""
        drawn = self.games["drawn"]
        if not self.is_random:
            return require_enough(self.options.course, drawn.max())
        tops = np.array(self.options.setup.game.gap_tops, np.int16)
        for index in np.flatnonzero(drawn + PAIRS > DRAWN_AHEAD):
            new = self.generators[index].choice(tops, drawn[index])
            self.courses[index] = np.concatenate([self.courses[index, drawn[index] :], new])
            drawn[index] = 0
        return None


@in_place
def _move(
    games: Games,
    boxed_rules: NDArray[Rules],
    courses: Course,
    actions: NDArray[np.int64],
    terminated: NDArray[np.bool_],
    truncated: NDArray[np.bool_],
    restarts: bool,
    has_moved: NDArray[np.bool_],
) -> int:
    for action in actions:
        if action >> 1:
            return BAD_ACTION
    trouble = ALL_IS_WELL
    for index, game in enumerate(games):
        course = courses[min(index, len(courses) - 1)]
        has_moved[index] = False
        if restarts and (terminated[index] or truncated[index]):
            restart(game, boxed_rules[0], course)
        elif not game.crashed:
            step(game, boxed_rules[0], course, actions[index] == 1)
            has_moved[index] = True
        if game.drawn + PAIRS > len(course):
            trouble = GAPS_RUN_LOW
    return trouble


@in_place
def _settle(
    games: Games,
    observations: NDArray[Any],
    has_moved: NDArray[np.bool_],
    values: NDArray[np.float64],
    near_reading: float,
    score_limit: int,
    rewards: NDArray[np.float64],
    terminated: NDArray[np.bool_],
    truncated: NDArray[np.bool_],
    scores: NDArray[np.int64],
) -> None:
    named = Rewards(values[0], values[1], values[2], values[3], values[4])
    for index, game in enumerate(games):
        reward = reward_of(game, observations[index], named, near_reading)
        rewards[index] = reward if has_moved[index] else 0
        terminated[index], scores[index] = game.crashed, game.score
        truncated[index] = game.score >= score_limit
