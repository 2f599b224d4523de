"""The DQN training loop: act, store, learn."""

from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from flappylab.agents.neural.encoding import encoder_of
from flappylab.agents.exploration import EVEN_ODDS, choose_flaps, epsilon_at
from flappylab.agents.dqn.learner import Learner
from flappylab.agents.networks import q_network
from flappylab.agents.dqn.sparse.learner import SparseLearner
from flappylab.agents.dqn.replay import Replay
from flappylab.agents.worlds import arena_of
from flappylab.game.arena import Arena, Arrays
from flappylab.game.course import Course
from flappylab.game.streams import Purpose, stream, streams
from flappylab.settings.neural import Dqn, PixelDqn


class Round(NamedTuple):
    """What happened while each game took one step."""

    episodes: list[tuple[int, int]]  # score and frames of those that ended
    updates: int
    totals: NDArray[Any]  # loss and mean Q, summed over the updates
    epsilon: float


class DqnAgent:
    def __init__(
        self,
        settings: Dqn,
        arena: Arena,
        replay: Replay,
        learner: Learner | SparseLearner,
        exploration: NDArray[np.int64],
    ) -> None:
        self.settings, self.exploration = settings, exploration
        self.arena, self.replay, self.learner = arena, replay, learner
        self.steps = 0
        self.clock = 0  # steps or episodes since the warm-up; it paces both ε and the updates
        self.frames = np.ones(settings.games, np.int64)  # of each game's current episode
        self.q = learner.q(replay.states())

    def play_round(self) -> Round:
        settings = self.settings
        epsilon = float(epsilon_at(settings.epsilon, self.clock))
        flaps = choose_flaps(self.q, epsilon, self.exploration, self.steps, EVEN_ODDS)
        outcome = self.arena.step(flaps)
        self.replay.add(flaps, outcome)
        self.steps += settings.games
        self.frames += 1
        episodes = [
            (outcome.scores[game], self.frames[game]) for game in outcome.crashed.nonzero()[0]
        ]
        self.frames[outcome.crashed] = 1

        made = self.clock // settings.update_every
        if self.steps > settings.warm_up:
            steps = min(settings.games, self.steps - settings.warm_up)
            self.clock += steps if settings.clock == "steps" else len(episodes)
        updates = self.clock // settings.update_every - made
        if updates:
            batches = self.replay.sample(updates, settings.batch)
            totals, self.q = self.learner.learn(batches, self.replay.states())
        else:
            totals, self.q = np.zeros(2), self.learner.q(self.replay.states())
        return Round(episodes, updates, totals, epsilon)

    def snapshot(self) -> dict[str, Arrays]:
        own = {"counts": np.array([self.steps, self.clock]), "frames": self.frames, "q": self.q}
        return {
            "agent": own,
            "arena": self.arena.snapshot(),
            "replay": self.replay.snapshot(),
            "learner": self.learner.snapshot(),
        }

    def restore(self, snapshot: dict[str, Arrays]) -> None:
        own = snapshot["agent"]
        self.steps, self.clock = own["counts"].tolist()
        self.frames, self.q = own["frames"], own["q"]
        self.arena.restore(snapshot["arena"])
        self.replay.restore(snapshot["replay"])
        self.learner.restore(snapshot["learner"])


def make_agent(settings: Dqn, course: Course, seed: int) -> DqnAgent:
    arena = arena_of(settings, streams(seed, Purpose.PIPES, settings.games), course)
    if isinstance(settings, PixelDqn):  # the authors open with one step without a flap
        arena.step(np.zeros(settings.games, np.bool_))
    sampling = stream(seed, Purpose.REPLAY)
    replay = Replay(
        arena.observe(), settings.replay, settings.history, sampling, encoder_of(settings)
    )
    network = q_network(settings, seed)
    learner = (
        SparseLearner(network, settings, tf.config.threading.get_inter_op_parallelism_threads() or 1)
        if isinstance(settings, PixelDqn) and not tf.config.list_physical_devices("GPU")
        else Learner(network, settings)
    )
    exploration = streams(seed, Purpose.EXPLORATION, settings.games)
    return DqnAgent(settings, arena, replay, learner, exploration)
