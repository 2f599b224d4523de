"""PQN's entry in the registry."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING

from flappylab.agents.family import Family
from flappylab.agents.neural.settings import OPERATIONS_PER_SECOND
from flappylab.agents.neural.tensorflow_setup import start_tensorflow
from flappylab.agents.pqn.settings import Pqn
from flappylab.settings.common import Checks, Validation
from flappylab.settings.inputs import Inputs

if TYPE_CHECKING:
    from flappylab.agents.agent import Agent
    from flappylab.agents.policy import Policy

STEP_SECONDS = {"features": 1.5e-6, "lidar": 9e-6, "pixels": 20e-6}  # beside the arithmetic


class PqnFamily(Family[Pqn]):
    settings = Pqn
    policy_file = "policy.keras"
    figures = ("training",)

    def make_agent(self, settings: Pqn, inputs: Inputs, seed: int, threads: int = 1) -> Agent:
        start_tensorflow()
        from flappylab.agents.pqn.agent import PqnAgent

        return PqnAgent(settings, inputs.course, seed)

    def read_policy(self, settings: Pqn, data: bytes) -> Policy:
        from flappylab.agents.pqn.policy import read_policy

        return read_policy(settings, data)

    def miniatures(self, settings: Pqn) -> list[Pqn]:
        """Few decisions rest on the network, since another CPU's rounding might turn one."""
        games, rollout = 32, 40
        size = games * rollout
        trials = Validation(start=2 * size, every=size, games=3, max_score=2)
        small = settings.changed(
            forgiving=True,
            seeds=1,
            gap_tops=None,
            games=games,
            rollout=rollout,
            minibatches=2,
            steps=7 * size,
            anneal_steps=5 * size,
            restart_at=1,
            checks=Checks(every=4 * size, games=3, max_score=2),
            evaluation=settings.evaluation.model_copy(update={"games": 4, "max_score": 3}),
            validation=settings.validation and trials,
            practice_every=None,
        )
        if not settings.practice_every:
            return [small]
        # In the real game so short a training crashes early, which keeps its search small.
        practising = small.changed(steps=4 * size, anneal_steps=size, practice_every=2 * size)
        return [small, practising]

    def probe(self, settings: Pqn) -> list[float]:
        from flappylab.agents.exploration import probe_schedule
        from flappylab.agents.pqn import practice
        from flappylab.exact.search import DOUBT

        # A miniature's practice is too short to show these.
        limits = [practice.ANCESTORS, DOUBT]
        return [*probe_schedule(settings.epsilon), *limits * bool(settings.practice_every)]

    def seconds(self, settings: Pqn) -> float:
        arithmetic = 8 * settings.dense_weights / OPERATIONS_PER_SECOND
        # Practice usually ends with its proof after about as long again.
        steps = min(settings.steps, 2 * settings.anneal_steps if settings.practice_every else inf)
        return steps * (arithmetic + STEP_SECONDS[settings.observation])
