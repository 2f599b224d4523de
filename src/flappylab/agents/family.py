"""All that differs between families of agents. Code outside a family's folder asks this."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, ClassVar

from flappylab.errors import FlappyError
from flappylab.settings.common import Settings
from flappylab.settings.inputs import Inputs

if TYPE_CHECKING:  # they need Numba
    from flappylab.agents.agent import Agent
    from flappylab.agents.policy import Policy


class Family[S: Settings](ABC):
    """Its methods import Numba and TensorFlow themselves, so that commands start quickly."""

    settings: type[S]
    policy_file: ClassVar[str | None] = None
    figures: ClassVar[tuple[str, ...]] = ()  # drawn for a variant, beside its comparison

    @abstractmethod
    def make_agent(self, settings: S, inputs: Inputs, seed: int, threads: int = 1) -> Agent:
        """The number of threads must change no result."""

    @abstractmethod
    def miniatures(self, settings: S) -> list[S]:
        """Settings for seconds of training that take every path of the real run's code."""

    @abstractmethod
    def seconds(self, settings: S) -> float | None:
        """A rough time for one seed on one core, if it can be told."""

    def read_policy(self, settings: S, data: bytes) -> Policy:
        """From the bytes of `policy_file`. It raises ValueError or KeyError if they do not fit."""
        raise FlappyError("this family stores no policy")

    def probe(self, settings: S) -> list[float]:
        """Numbers from code that a miniature is too short to show, for the fingerprint."""
        return []

    def is_portable(self, settings: S) -> bool:
        """Whether every kind of CPU gives the same bits."""
        return False
