"""The DQNs' settings."""

import math
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from flappylab.agents.dqn.convolutions import CONVOLUTIONS
from flappylab.agents.neural.encoding import Encoding, make_encoding
from flappylab.agents.neural.settings import MOST_ROUND_BYTES, Neural, Observing
from flappylab.game import definitions
from flappylab.game.definitions import PACKAGE_REWARDS, Setup
from flappylab.game.geometry import FEATURES, FRAME_SIDE
from flappylab.settings.common import Count, Reward, Rewards, Watching, Whole

MOST_REPLAY_BYTES = 8 * 10**9


class GymRewards(Rewards):
    ceiling: Reward
    near: Reward | None = None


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

    @property
    def game_rewards(self) -> definitions.Rewards:
        return definitions.Rewards(**self.rewards.model_dump(exclude_none=True))

    @property
    def episode_budget(self) -> float:
        return math.inf

    @property
    def as_pytorch(self) -> bool:
        return False

    @model_validator(mode="after")
    def _replay_fits(self) -> Self:
        if self.double and self.target_sync is None:
            raise ValueError("double: does not apply without a target network; set target_sync")
        if self.replay < (least := math.ceil(self.batch / self.games) * self.games):
            raise ValueError(f"replay: must hold a batch; use {least} or more")
        if self.warm_up < self.batch:
            raise ValueError(f"warm_up: must fill a batch; use {self.batch} or more")
        if self.replay > (most := MOST_REPLAY_BYTES // (self.encoding.bytes + 6)):
            raise ValueError(f"replay: too large for memory; use {most:,} or less")
        per_round = math.ceil(self.games / self.update_every) * self.batch * (self.history + 1)
        if per_round * self.encoding.bytes > MOST_ROUND_BYTES:
            raise ValueError("games: one round's batches are too large for memory; use fewer")
        return self


class PixelDqn(Dqn):
    family = "pixels"

    anti_aliasing: bool
    first_seed: Annotated[Whole, Field(ge=0, le=999)] = 0
    learner: Literal["auto", "sparse", "tensorflow"] = "auto"

    @property
    def seed_numbers(self) -> range:
        return range(self.first_seed, self.first_seed + self.seeds)

    def plain_setup(self) -> Setup:
        return Setup("pixels", self.pipe_gap, self.anti_aliasing)

    @property
    def encoding(self) -> Encoding:
        pixels = np.arange(FRAME_SIDE**2).reshape(FRAME_SIDE, FRAME_SIDE)
        return make_encoding(pixels, gains=255, dtype=np.uint8)

    @property
    def dense_inputs(self) -> int:
        return CONVOLUTIONS[-1].side ** 2 * CONVOLUTIONS[-1].filters


class GymDqn(Dqn, Observing):
    family = "gym"

    rewards: GymRewards
    observation: Literal["features", "lidar"]
    engine: Literal["compiled", "package"]
    episodes: Annotated[Count, Field(le=10**8)] | None = None
    keep: Literal["last", "best_episode"] = "last"
    log_block: Count | None = None
    conventions: Literal["keras", "pytorch"] = "keras"

    def plain_setup(self) -> Setup:
        """Every ray is cast, as the reward for being near needs all."""
        return Setup(self.observation, self.pipe_gap, on_package=self.engine == "package")

    @property
    def encoding(self) -> Encoding:
        is_lidar = self.observation == "lidar"
        return self.ray_encoding() if is_lidar else make_encoding(np.arange(FEATURES))

    @property
    def watching(self) -> Watching:
        keeps_best = self.keep == "best_episode"
        return super().watching._replace(keeps_best_episode=keeps_best, log_block=self.log_block)

    @property
    def episode_budget(self) -> float:
        return self.episodes or math.inf

    @property
    def as_pytorch(self) -> bool:
        return self.conventions == "pytorch"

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
                if value != (theirs := getattr(PACKAGE_REWARDS, key)):
                    raise ValueError(
                        f"rewards.{key}: the package's is {theirs}; "
                        "another value needs engine: compiled"
                    )
        return self
