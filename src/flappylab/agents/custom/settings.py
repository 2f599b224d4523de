"""The settings of a user's own algorithm."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, JsonValue, model_validator

from flappylab.agents.user_code import read_code, split_reference
from flappylab.errors import FlappyError
from flappylab.game.definitions import Setup
from flappylab.game.envs.options import read_options
from flappylab.settings.common import MOST_HISTORY, Count, Evaluation, Settings, Watching


class Custom(Settings):
    family = "custom"
    defaults = {
        "seeds": 5,
        "env_options": {},
        "options": {},
        "evaluation": {"games": 100, "max_score": 1000, "epsilon": 0},
    }

    trainer: str
    env: str
    env_options: dict[str, JsonValue]
    options: dict[str, JsonValue]
    evaluation: Evaluation
    history: Annotated[Count, Field(le=MOST_HISTORY)] | None = None

    @property
    def course_file(self) -> str | None:
        file = self.env_options.get("gap_tops")
        return None if file is None else str(file)

    def plain_setup(self) -> Setup:
        return read_options(self.env, self.env_options | {"gap_tops": None}).setup

    @property
    def watching(self) -> Watching:
        return Watching(self.evaluation)

    def read_code(self, folder: Path) -> dict[Path, str]:
        file, _, function = self.trainer.rpartition(":")
        return read_code(folder / file, function)

    @model_validator(mode="after")
    def _trainer_and_env_are_named_well(self) -> Self:
        if not isinstance(self.env_options.get("gap_tops"), str | None):
            raise ValueError("env_options.gap_tops: name a file in courses/")
        if not split_reference(self.trainer):
            raise ValueError("trainer: write FILE.py:FUNCTION, such as examples/sarsa.py:train")
        try:
            self.plain_setup()
        except FlappyError as error:
            is_env = str(error).startswith("env: ")
            raise ValueError(str(error) if is_env else f"env_options.{error}") from None
        return self
