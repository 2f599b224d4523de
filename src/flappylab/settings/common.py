"""The settings that all agents share, with their types and limits."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from flappylab.game.geometry import ARTICLE_GAP_TOPS, GYM_GAP_TOPS, NARROWEST_GAP, WIDEST_GAP, Sense

MOST_FRAMES = 10**12


def _whole(value: object) -> object:
    """YAML reads 3e6 as a float."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


Whole = Annotated[int, BeforeValidator(_whole)]
Count = Annotated[Whole, Field(ge=1)]
Share = Annotated[float, Field(ge=0, le=1)]
Rate = Annotated[float, Field(gt=0, le=1)]
Reward = Annotated[float, Field(ge=-1e12, le=1e12)]


class Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid", strict=True, frozen=True, allow_inf_nan=False, defer_build=True
    )


SCHEDULE_KEYS = {"constant": (), "linear": ("end", "over"), "exponential": ("end", "decay")}


class Epsilon(Model):
    schedule: Literal["constant", "linear", "exponential"]
    start: Share
    end: Share | None = None
    over: Annotated[Count, Field(le=MOST_FRAMES)] | None = None
    decay: Rate | None = None

    @model_validator(mode="after")
    def _keys_fit_the_schedule(self) -> Self:
        wanted = SCHEDULE_KEYS[self.schedule]
        for key in ("end", "over", "decay"):
            if key in wanted and getattr(self, key) is None:
                raise ValueError(f"{key}: the {self.schedule} schedule needs this key")
            if key not in wanted and getattr(self, key) is not None:
                keys = ", ".join(("start", *wanted))
                raise ValueError(f"{key}: does not apply; the {self.schedule} schedule has {keys}")
        if self.end is not None and self.end > self.start:
            raise ValueError(f"end: {self.end} is above start; use {self.start} or less")
        return self


class Rewards(Model):
    pipe: Reward
    alive: Reward
    crash: Reward


class Games(Model):
    """How long a policy plays without learning."""

    games: Annotated[Count, Field(le=10_000)]
    max_score: Annotated[Count, Field(le=10**9)]


class Common(Model):
    family: ClassVar[str]

    seeds: Annotated[Count, Field(le=1000)]
    discount: Share
    epsilon: Epsilon
    pipe_gap: Annotated[Whole, Field(ge=NARROWEST_GAP, le=WIDEST_GAP)]
    gap_tops: str | None

    @property
    def seed_numbers(self) -> range:
        return range(self.seeds)

    @property
    def sense(self) -> Sense:
        """What the agent observes, which also tells its game."""
        return "state"

    @property
    def plays_gym(self) -> bool:
        return self.sense in ("features", "lidar")

    @property
    def valid_gap_tops(self) -> range:
        return GYM_GAP_TOPS if self.plays_gym else ARTICLE_GAP_TOPS
