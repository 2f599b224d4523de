"""The DQN's training loop: act, store, learn."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from flappylab.agents.agent import Round
from flappylab.agents.dqn.learner import Learner
from flappylab.agents.dqn.replay import Replay
from flappylab.agents.dqn.settings import Dqn
from flappylab.agents.dqn.sparse.learner import SparseLearner
from flappylab.agents.exploration import EVEN_ODDS, choose_flaps, epsilon_at
from flappylab.agents.neural.learner import policy_file
from flappylab.agents.neural.memory import encode
from flappylab.agents.neural.policy import NetworkPolicy
from flappylab.files import Files
from flappylab.game.arena import make_arena
from flappylab.game.course import Course
from flappylab.game.episodes import NO_EPISODES, Episodes, episodes_of
from flappylab.game.outcome import Outcome
from flappylab.game.streams import Purpose, stream, streams
from flappylab.state import SavedAttributes, Stateful

UPDATES_A_CALL = 8  # at most, where their number varies: XLA compiles anew for each number


class DqnAgent(SavedAttributes):
    saved = ("steps", "episodes", "clock", "frames", "earned", "q")

    def __init__(
        self,
        settings: Dqn,
        course: Course,
        seed: int,
        learner: Learner | SparseLearner,
        opening_steps: int = 0,
    ) -> None:
        """The opening steps, without a flap, come before the first observation."""
        self.settings, self.learner, games = settings, learner, settings.games
        pipes = streams(seed, Purpose.PIPES, games)
        self.arena = make_arena(settings.setup, pipes, course, settings.game_rewards)
        for _ in range(opening_steps):
            self.arena.step(np.zeros(games, np.bool_))
        self.replay = Replay(
            self.arena.observe(),
            settings.replay,
            settings.history,
            stream(seed, Purpose.REPLAY),
            partial(encode, settings.encoding),
        )
        self.exploration = streams(seed, Purpose.EXPLORATION, games)
        self.policy, self.device = NetworkPolicy(learner.q, settings), learner.device
        self.steps = self.episodes = 0
        self.clock = 0  # steps or episodes since the warm-up; it paces both ε and the updates
        self.frames, self.earned = np.ones(games, np.int64), np.zeros(games)  # in each episode
        self.q = learner.q(self.replay.states())

    @property
    def progress(self) -> float:
        return max(self.steps / self.settings.steps, self.episodes / self.settings.episode_budget)

    @property
    def parts(self) -> Mapping[str, Stateful]:
        return {"agent": self, "arena": self.arena, "replay": self.replay, "learner": self.learner}

    def play_round(self) -> Round:
        """Each game takes one step."""
        settings = self.settings
        epsilon = float(epsilon_at(settings.epsilon, self.clock))
        flaps = choose_flaps(self.q, epsilon, self.exploration, self.steps, EVEN_ODDS)
        outcome = self.arena.step(flaps)
        self.replay.add(flaps, outcome)
        self.steps += settings.games
        ended = self._count_episodes(outcome)

        updates_so_far = self.clock // settings.update_every
        if self.steps > settings.warm_up:
            steps = min(settings.games, self.steps - settings.warm_up)
            self.clock += steps if settings.clock == "steps" else len(ended)
        updates = self.clock // settings.update_every - updates_so_far
        return Round(ended, updates, *self._learn(updates), epsilon)

    def files(self) -> Files:
        return policy_file(self.learner.network)

    def _count_episodes(self, outcome: Outcome) -> Episodes:
        self.frames += 1
        self.earned += outcome.rewards
        if not len(games := outcome.crashed.nonzero()[0]):
            return NO_EPISODES
        ended = episodes_of(outcome.scores[games], self.frames[games], reward=self.earned[games])
        self.frames[games], self.earned[games] = 1, 0
        self.episodes += len(ended)
        return ended

    def _learn(self, updates: int) -> tuple[float, float]:
        """Return the summed loss and mean Q. It leaves the newest states' values in `q`."""
        settings, states, totals = self.settings, self.replay.states(), np.zeros(2)
        if not updates:
            self.q = self.learner.q(states)
        while updates:
            count = updates if settings.clock == "steps" else min(updates, UPDATES_A_CALL)
            sums, self.q = self.learner.learn(self.replay.sample(count, settings.batch), states)
            totals, updates = totals + sums, updates - count
        loss, mean_q = totals.tolist()
        return loss, mean_q
