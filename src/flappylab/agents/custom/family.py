"""The entry in the registry for users' own algorithms."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flappylab.agents.custom.settings import Custom
from flappylab.agents.family import Family
from flappylab.settings.inputs import Inputs

if TYPE_CHECKING:
    from flappylab.agents.agent import Agent


class CustomFamily(Family[Custom]):
    settings = Custom

    def make_agent(self, settings: Custom, inputs: Inputs, seed: int, threads: int = 1) -> Agent:
        from flappylab.agents.custom.agent import CustomAgent

        return CustomAgent(settings, inputs, seed)

    def miniatures(self, settings: Custom) -> list[Custom]:
        """The user's code cannot be shortened, so its text is compared instead."""
        return []

    def probe(self, settings: Custom) -> list[float]:
        from flappylab.agents.custom.probe import probe_surroundings

        return probe_surroundings(settings)

    def seconds(self, settings: Custom) -> None:
        return None
