"""The tabular agent's entry in the registry."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from flappylab.agents.family import Family
from flappylab.agents.tabular.settings import Tabular
from flappylab.settings.common import Games
from flappylab.settings.inputs import Inputs

if TYPE_CHECKING:
    from flappylab.agents.agent import Agent
    from flappylab.agents.policy import Policy

FRAMES_PER_SECOND = 50e6


class TabularFamily(Family[Tabular]):
    settings = Tabular
    policy_file = "policy.npz"
    figures = ("policy",)

    def make_agent(self, settings: Tabular, inputs: Inputs, seed: int, threads: int = 1) -> Agent:
        from flappylab.agents.tabular.agent import TabularAgent

        return TabularAgent(settings, inputs.course, seed)

    def read_policy(self, settings: Tabular, data: bytes) -> Policy:
        from flappylab.agents.tabular.policy import read_table

        return read_table(settings, data)

    def miniatures(self, settings: Tabular) -> list[Tabular]:
        test = settings.evaluation and Games(games=20, max_score=4)
        small = settings.changed(seeds=1, gap_tops=None, evaluation=test, max_score=4)
        rounds = min(settings.practice_rounds, 1)
        return [
            small.changed(episodes=None, frames=1_000_000, practice_rounds=rounds),
            small.changed(forgiving=True, episodes=2500, frames=None, practice_rounds=0),
        ]

    def probe(self, settings: Tabular) -> list[float]:
        from flappylab.agents.exploration import probe_schedule
        from flappylab.agents.tabular.agent import COURSES_PER_PRACTICE
        from flappylab.agents.tabular.learning import MOST_TRIES

        limits = [COURSES_PER_PRACTICE, MOST_TRIES] if settings.practice_rounds else []
        return [*probe_schedule(settings.epsilon), *limits]

    def seconds(self, settings: Tabular) -> float:
        frames = min(settings.frames or math.inf, 3000 * (settings.episodes or math.inf))
        test = settings.evaluation
        frames += 37 * test.games * test.max_score if test else 0
        return frames / FRAMES_PER_SECOND + 5 * min(settings.practice_rounds, 10)

    def is_portable(self, settings: Tabular) -> bool:
        return True
