"""The neural agents' settings."""

import math
from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from flappylab.game.geometry import FRAME_SIDE, RAYS, Sense
from flappylab.settings.common import Common, Count, Games, Rate, Reward, Rewards, Share, Whole

MOST_REPLAY_BYTES = 8 * 10**9
MOST_ROUND_BYTES = 10**9
MOST_WEIGHTS = 100_000_000
FEATURES = 12
PACKAGE_REWARDS = {"pipe": 1.0, "alive": 0.1, "crash": -1.0, "ceiling": -0.5, "near": -0.5}
SEEN_COLUMNS = range(13, 61, 2)  # of a frame, for PQN: from behind the bird to the next pair


class GymRewards(Rewards):
    ceiling: Reward
    near: Reward | None = None


class Evaluation(Games):
    epsilon: Share


class Checks(Games):
    every: Count


class Validation(Checks):
    start: Count


class Neural(Common):
    learning_rate: Rate
    steps: Annotated[Count, Field(le=10**10)]
    games: Annotated[Count, Field(le=4096)]
    history: Annotated[Count, Field(le=16)]
    hidden: Annotated[list[Annotated[Count, Field(le=8192)]], Field(min_length=1, max_length=8)]
    evaluation: Evaluation
    checks: Checks

    @property
    def encoded_shape(self) -> tuple[int, ...]:
        """Of one observation, as the network gets it."""
        raise NotImplementedError

    @property
    def round_steps(self) -> int:
        return self.games

    @property
    def observation_bytes(self) -> int:
        return math.prod(self.encoded_shape) * (1 if isinstance(self, PixelDqn) else 4)

    @property
    def dense_weights(self) -> int:
        inputs = 6400 if isinstance(self, PixelDqn) else self.history * self.encoded_shape[0]
        return sum(a * b for a, b in pairwise([inputs, *self.hidden]))

    @model_validator(mode="after")
    def _sizes_fit_together(self) -> Self:
        if self.gap_tops is not None and self.games > 1:
            raise ValueError("gap_tops: one course serves one game at a time; set games to 1")
        if self.steps % (size := self.round_steps):
            nearest = math.ceil(self.steps / size) * size
            raise ValueError(f"steps: come in rounds of {size:,}; the nearest is {nearest}")
        if self.dense_weights > MOST_WEIGHTS:
            raise ValueError(f"hidden: too large for memory; the limit is {MOST_WEIGHTS:,} weights")
        return self


class Dqn(Neural):
    rewards: Rewards
    dueling: bool
    double: bool
    target_sync: Count | None
    replay: Count
    warm_up: Annotated[Whole, Field(ge=0)]
    batch: Annotated[Count, Field(le=1024)]
    clock: Literal["steps", "episodes"]
    update_every: Count

    @model_validator(mode="after")
    def _replay_fits(self) -> Self:
        if self.double and self.target_sync is None:
            raise ValueError("double: does not apply without a target network; set target_sync")
        if self.replay < (least := math.ceil(self.batch / self.games) * self.games):
            raise ValueError(f"replay: must hold a batch; use {least} or more")
        if self.warm_up < self.batch:
            raise ValueError(f"warm_up: must fill a batch; use {self.batch} or more")
        if self.replay > (most := MOST_REPLAY_BYTES // (self.observation_bytes + 6)):
            raise ValueError(f"replay: too large for memory; use {most:,} or less")
        per_round = math.ceil(self.games / self.update_every) * self.batch * (self.history + 1)
        if per_round * self.observation_bytes > MOST_ROUND_BYTES:
            raise ValueError("games: one round's batches are too large for memory; use fewer")
        return self


class PixelDqn(Dqn):
    family = "pixels"

    anti_aliasing: bool
    first_seed: Annotated[Whole, Field(ge=0, le=999)] = 0

    @property
    def seed_numbers(self) -> range:
        return range(self.first_seed, self.first_seed + self.seeds)

    @property
    def sense(self) -> Sense:
        return "pixels"

    @property
    def encoded_shape(self) -> tuple[int, ...]:
        return FRAME_SIDE, FRAME_SIDE


class _Observing(Neural):
    """An agent with a choice of observations."""

    observation: Literal["pixels", "features", "lidar"]
    ray_step: Annotated[Count, Field(le=RAYS)] | None = None

    @property
    def sense(self) -> Sense:
        return self.observation

    @property
    def encoded_shape(self) -> tuple[int, ...]:
        rays = math.ceil(RAYS / (self.ray_step or 1))
        sizes = {"pixels": len(SEEN_COLUMNS) * FRAME_SIDE, "features": FEATURES, "lidar": rays}
        return (sizes[self.observation],)

    @model_validator(mode="after")
    def _rays_exist(self) -> Self:
        if self.observation != "lidar" and self.ray_step is not None:
            raise ValueError("ray_step: does not apply; it needs observation: lidar")
        return self


class GymDqn(Dqn, _Observing):
    family = "gym"

    rewards: GymRewards
    observation: Literal["features", "lidar"]
    engine: Literal["compiled", "package"]

    @model_validator(mode="after")
    def _game_is_consistent(self) -> Self:
        if self.observation == "features" and self.rewards.near is not None:
            raise ValueError("rewards.near: does not apply; it needs observation: lidar")
        if self.observation == "lidar" and self.rewards.near is None:
            raise ValueError("rewards.near: LIDAR needs this key; the package's value is -0.5")
        if self.engine == "package":
            if self.gap_tops is not None:
                raise ValueError("gap_tops: does not apply; it needs engine: compiled")
            for key, value in self.rewards.model_dump(exclude_none=True).items():
                if value != PACKAGE_REWARDS[key]:
                    raise ValueError(
                        f"rewards.{key}: the package's is {PACKAGE_REWARDS[key]}; "
                        "another value needs engine: compiled"
                    )
        return self


class Pqn(_Observing):
    family = "pqn"

    rollout: Annotated[Count, Field(le=256)]
    minibatches: Count
    trace_decay: Share
    cooling: Count
    restart_at: Count
    margin: Annotated[Whole, Field(ge=0, le=20)]
    rewind: Annotated[Whole, Field(ge=0, le=16)]
    extreme_gaps: Share = 0
    validation: Validation | None = None

    @property
    def round_steps(self) -> int:
        return self.games * self.rollout

    @property
    def encoded_shape(self) -> tuple[int, ...]:
        return (super().encoded_shape[0] + 1,)  # the frames since its own last flap

    @model_validator(mode="after")
    def _rollout_fits(self) -> Self:
        if self.games % self.minibatches:
            raise ValueError(f"minibatches: must divide games, which is {self.games}")
        states = self.games * (self.rollout + self.rewind)
        if states * self.history * self.observation_bytes > MOST_ROUND_BYTES:
            raise ValueError("games: one rollout is too large for memory; use fewer")
        return self
