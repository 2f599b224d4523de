"""The two DQNs' entries in the registry."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from flappylab.agents.dqn.settings import Dqn, GymDqn, PixelDqn
from flappylab.agents.family import Family
from flappylab.agents.neural.settings import OPERATIONS_PER_SECOND
from flappylab.agents.neural.tensorflow_setup import start_tensorflow
from flappylab.settings.common import Checks
from flappylab.settings.inputs import Inputs

if TYPE_CHECKING:
    from flappylab.agents.agent import Agent
    from flappylab.agents.policy import Policy

FRAMES_AN_EPISODE = 100  # for rough times


class _DqnFamily[D: Dqn](Family[D]):
    policy_file = "policy.keras"
    figures = ("training",)

    def probe(self, settings: D) -> list[float]:
        from flappylab.agents.exploration import probe_schedule

        return probe_schedule(settings.epsilon)

    def _miniature(self, settings: D) -> D:
        """Games pass pipes in the warm-up. Then it makes a few dozen updates, as rounding grows."""
        games = min(settings.games, 4)
        warm_up, steps = 500 * games, 500 * games + (24 if games == 1 else 12 * games)
        by_episodes = settings.clock == "episodes"
        return settings.changed(
            forgiving=True,
            seeds=1,
            gap_tops=None,
            games=games,
            steps=2 * steps if by_episodes else steps,
            warm_up=warm_up,
            replay=400 * games,
            batch=32,
            update_every=1 if by_episodes or games == 1 else 2,
            target_sync=settings.target_sync and 5,
            checks=Checks(every=255 * games, games=3, max_score=2),
            evaluation=settings.evaluation.model_copy(update={"games": 4, "max_score": 3}),
        )

    def _updates(self, settings: D) -> float:
        steps = min(settings.steps, FRAMES_AN_EPISODE * settings.episode_budget)
        ticks = steps if settings.clock == "steps" else steps / FRAMES_AN_EPISODE
        return ticks / settings.update_every


class PixelFamily(_DqnFamily[PixelDqn]):
    settings = PixelDqn

    def make_agent(self, settings: PixelDqn, inputs: Inputs, seed: int, threads: int = 1) -> Agent:
        start_tensorflow()
        from flappylab.agents.dqn.agent import DqnAgent
        from flappylab.agents.dqn.choice import pixel_learner

        learner = pixel_learner(settings, seed, threads)
        return DqnAgent(settings, inputs.course, seed, learner, opening_steps=1)  # as the authors

    def read_policy(self, settings: PixelDqn, data: bytes) -> Policy:
        import loky

        from flappylab.agents.dqn.policy import read_pixel_policy

        return read_pixel_policy(settings, data, loky.cpu_count())

    def miniatures(self, settings: PixelDqn) -> list[PixelDqn]:
        return [self._miniature(settings).changed(forgiving=True, first_seed=0)]

    def probe(self, settings: PixelDqn) -> list[float]:
        start_tensorflow()
        from flappylab.agents.dqn.choice import learners_agree

        return [*super().probe(settings), settings.learner != "auto" or learners_agree(settings)]

    def seconds(self, settings: PixelDqn) -> float:
        products = 10_000_000 + settings.dense_weights  # the first are the convolutions'
        share = 1 if settings.learner == "tensorflow" else 0.35  # the others have a zero
        return (
            self._updates(settings) * 8 * settings.batch * products * share / OPERATIONS_PER_SECOND
        )

    def is_portable(self, settings: PixelDqn) -> bool:
        return settings.learner != "tensorflow"


class GymFamily(_DqnFamily[GymDqn]):
    settings = GymDqn

    def make_agent(self, settings: GymDqn, inputs: Inputs, seed: int, threads: int = 1) -> Agent:
        start_tensorflow()
        from flappylab.agents.dqn.agent import DqnAgent
        from flappylab.agents.dqn.learner import Learner
        from flappylab.agents.dqn.network import q_network

        return DqnAgent(settings, inputs.course, seed, Learner(q_network(settings, seed), settings))

    def read_policy(self, settings: GymDqn, data: bytes) -> Policy:
        from flappylab.agents.dqn.policy import read_gym_policy

        return read_gym_policy(settings, data)

    def miniatures(self, settings: GymDqn) -> list[GymDqn]:
        # A random bird stays above the screen, where the ceiling's reward hides that for a pipe.
        changes: dict[str, Any] = {"rewards": settings.rewards.model_copy(update={"ceiling": None})}
        changes |= {"episodes": settings.episodes and 60, "log_block": settings.log_block and 7}
        if settings.clock == "episodes":  # many games meet a pipe together, and so end together
            changes |= {"games": 32, "warm_up": 32, "steps": 6400, "replay": 3200}
        return [self._miniature(settings).changed(forgiving=True, **changes)]

    def seconds(self, settings: GymDqn) -> float:
        arithmetic = 8 * settings.batch * settings.dense_weights / OPERATIONS_PER_SECOND
        overhead = 150e-6 if settings.clock == "steps" else 300e-6
        return self._updates(settings) * (arithmetic + overhead)
