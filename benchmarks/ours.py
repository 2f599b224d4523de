"""Our side of each comparison."""

import gymnasium

import flappylab
from benchmarks.timing import ROOT, Work, settings_of, threads
from flappylab.agents.dqn.sparse.layer import WEIGHTS
from flappylab.agents.evaluation import evaluate
from flappylab.agents.neural.policy import NetworkPolicy
from flappylab.game.envs.options import env_of
from flappylab.runs.policy_file import open_seed
from flappylab.settings.common import Evaluation
from flappylab.training.job import Job
from flappylab.training.session import Session

DQN = ROOT / "results/runs/dqn"


def tabular_frames() -> Work:
    """A whole seed of q_mild, from an empty table."""

    def train() -> float:
        session = Session(Job(settings_of("q_mild")))
        while not session.is_done:
            session.advance()
        return session.agent.steps

    return train


def warm_session(name: str, *assignments: str, is_trained: bool = False) -> Session:
    """Past its warm-up. A trained pixel DQN has the committed weights."""
    settings = settings_of(name, "checks.every=1e9", *assignments)
    session = Session(Job(settings), threads())
    if is_trained:
        (network := session.agent.learner.network).load_weights(
            open_seed(DQN).folder / "policy.keras"
        )
        session.agent.learner.online.write(WEIGHTS, network.get_weights())
    while session.agent.steps < settings.warm_up:
        session.advance()
    return session


def training_steps(name: str, *assignments: str, is_trained: bool = False) -> Work:
    session = warm_session(name, *assignments, is_trained=is_trained)

    def train() -> float:
        for _ in range(10):
            session.advance()
        return 10 * session.agent.settings.games

    return train


def late_pixel_steps() -> Work:
    """Without exploration, its long games fill the screen with pipes."""
    return training_steps("dqn", "epsilon.start=0.001", is_trained=True)


def pixel_play(on_keras: bool) -> Work:
    """Frames of an evaluation of the committed policy."""
    policy, settings = (
        flappylab.load_policy(DQN),
        settings_of("dqn", "learner=tensorflow", "replay=32"),
    )
    if on_keras:
        learner = Session(Job(settings)).agent.learner
        learner.network.load_weights(open_seed(DQN).folder / "policy.keras")
        policy = NetworkPolicy(learner.q, settings)
    return lambda: evaluate(policy, Evaluation(games=16, max_score=4, epsilon=0), 0)["frames"].sum()


def actions(name: str) -> Work:
    policy = flappylab.load_policy(ROOT / "results/runs" / name)
    env_id, options = env_of(policy.setup)
    env, seen = gymnasium.make(env_id, **options), []
    observation, _ = env.reset(seed=0)
    for _ in range(1000):
        seen.append(observation := env.step(policy.act(observation))[0])
    return lambda: len([policy.act(observation) for observation in seen])
