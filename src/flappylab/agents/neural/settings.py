"""The settings that the agents with a network share."""

import math
from itertools import pairwise
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from flappylab.agents.neural.encoding import Encoding, make_encoding
from flappylab.game.geometry import RAYS
from flappylab.settings.common import (
    MOST_HISTORY,
    Checks,
    Count,
    Evaluation,
    QLearning,
    Rate,
    Watching,
)

MOST_ROUND_BYTES = 10**9
MOST_WEIGHTS = 100_000_000
OPERATIONS_PER_SECOND = 100e9  # of one core, for rough times


class Neural(QLearning):
    list_keys = ("hidden",)

    learning_rate: Rate
    steps: Annotated[Count, Field(le=10**10)]
    games: Annotated[Count, Field(le=4096)]
    history: Annotated[Count, Field(le=MOST_HISTORY)]
    hidden: Annotated[list[Annotated[Count, Field(le=8192)]], Field(min_length=1, max_length=8)]
    evaluation: Evaluation
    checks: Checks

    @property
    def encoding(self) -> Encoding:
        raise NotImplementedError

    @property
    def watching(self) -> Watching:
        return Watching(self.evaluation, self.checks)

    @property
    def step_budget(self) -> int:
        return self.steps

    @property
    def round_steps(self) -> int:
        return self.games

    @property
    def dense_inputs(self) -> int:
        return self.history * self.encoding.shape[0]

    @property
    def dense_weights(self) -> int:
        return sum(a * b for a, b in pairwise([self.dense_inputs, *self.hidden]))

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


class Observing(Neural):
    """An agent with a choice of observations."""

    observation: Literal["pixels", "features", "lidar"]
    ray_step: Annotated[Count, Field(le=RAYS)] | None = None

    def ray_encoding(self, counts_frames: bool = False) -> Encoding:
        rays = np.arange(0, RAYS, self.ray_step)
        middle, gain = (1, -1) if self.ray_step else (0, 1)  # so that empty space is 0
        return make_encoding(rays, middle, gain, counts_frames=counts_frames)

    @model_validator(mode="after")
    def _rays_exist(self) -> Self:
        if self.observation != "lidar" and self.ray_step is not None:
            raise ValueError("ray_step: does not apply; it needs observation: lidar")
        return self
