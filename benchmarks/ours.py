"""Our side of each comparison."""

from pathlib import Path

import numpy as np

from benchmarks.timing import ROOT, Work, settings_of, threads
from flappylab.agents.tabular import TabularAgent
from flappylab.agents.worlds import arena_of
from flappylab.game.course import RANDOM_COURSE
from flappylab.runs.tensorflow_setup import start_tensorflow


def tabular_frames() -> Work:
    """A whole seed of q_mild, from an empty table."""

    def train() -> float:
        agent = TabularAgent(settings_of("q_mild"), RANDOM_COURSE, seed=0)
        return sum(episodes[:, 1].sum() for episodes in agent.train())

    return train


def game_steps(name: str, games: int, *assignments: str) -> Work:
    """With observations and rewards, under the same random play as the package."""
    arena = arena_of(settings_of(name, *assignments), np.arange(games), RANDOM_COURSE)
    flaps = np.random.default_rng(0).random((500, games)) < 0.055

    def play() -> float:
        for round_flaps in flaps:
            arena.step(round_flaps)
        return flaps.size

    return play


def training_steps(name: str, *assignments: str, weights: Path | None = None) -> Work:
    start_tensorflow(threads())
    from flappylab.runs.session import Session

    settings = settings_of(name, "checks.every=1e9", *assignments)
    session = Session(settings, RANDOM_COURSE, seed=0)
    if weights:
        (network := session.network).load_weights(weights)
        loaded = {str(index): array for index, array in enumerate(network.get_weights())}
        session.agent.learner.restore(session.agent.learner.snapshot() | loaded)
    while session.agent.steps < settings.warm_up:
        session.advance()

    def train() -> float:
        for _ in range(10):
            session.advance()
        return 10 * settings.games

    return train


def late_pixel_steps() -> Work:
    """The committed policy, without exploration: its long games fill the screen with pipes."""
    policy = ROOT / "results/runs/dqn/seed_00/policy.keras"
    return training_steps("dqn", "epsilon.start=0.001", weights=policy)
