"""PQN's entry in the registry."""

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

    def make_agent(self, settings: Pqn, inputs: Inputs, seed: int, threads: int = 1) -> "Agent":
        start_tensorflow()
        from flappylab.agents.pqn.agent import PqnAgent

        return PqnAgent(settings, inputs.course, seed)

    def read_policy(self, settings: Pqn, data: bytes) -> "Policy":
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
        )
        return [small]

    def probe(self, settings: Pqn) -> list[float]:
        from flappylab.agents.exploration import probe_schedule

        return probe_schedule(settings.epsilon)

    def seconds(self, settings: Pqn) -> float:
        arithmetic = 8 * settings.dense_weights / OPERATIONS_PER_SECOND
        return settings.steps * (arithmetic + STEP_SECONDS[settings.observation])
