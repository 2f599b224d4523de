"""PQN's training loop: play a rollout in every game, then learn from it once."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray
from scipy.special import expit

from flappylab.agents.agent import Round
from flappylab.agents.exploration import choose_flaps, epsilon_at
from flappylab.agents.neural.learner import policy_file
from flappylab.agents.neural.memory import Memory
from flappylab.agents.neural.policy import NetworkPolicy
from flappylab.agents.pqn.hazards import Hazards, push_to_extremes
from flappylab.agents.pqn.learner import RiskLearner
from flappylab.agents.pqn.network import odds_network
from flappylab.agents.pqn.policy import read_policy
from flappylab.agents.pqn.practice import Practice, present_of
from flappylab.agents.pqn.settings import Pqn
from flappylab.files import Files
from flappylab.game.arena import CompiledArena
from flappylab.game.course import Course
from flappylab.game.episodes import Episodes, episodes_of
from flappylab.game.physics import restart
from flappylab.game.streams import Purpose, stream, streams, uniform
from flappylab.state import Arrays, SavedAttributes, SavedInPlace, Stateful

LOGGED_SHARE = 16  # one game in so many plays without exploration; only those are logged
FLAP_SHARE = 1 / 16  # of random actions; at even odds the bird would never leave the ceiling
REWOUND_SHARE = 0.75  # of crashes; not all, as the earlier moment may be lost already
FINAL_RATE_SHARE = 0.01  # of the first learning rate
PRACTICE_RATE_SHARE = 0.2  # likewise, just after a search
PRACTICE_TURNS = 8  # one game in so many starts at a counterexample in each round


def crash_returns(
    risks: NDArray[np.float32], hazards: NDArray[Any], traces: NDArray[Any], discount: float
) -> NDArray[np.float32]:
    """λ-returns by [game, step]. After each step come the safer action's risk, and a λ."""
    returns, later = np.empty_like(risks), risks[:, -1]
    for step in reversed(range(risks.shape[1])):
        mixed = traces[:, step] * later + (1 - traces[:, step]) * risks[:, step]
        later = returns[:, step] = hazards[:, step] + (1 - hazards[:, step]) * discount * mixed
    return returns


class PqnAgent(SavedAttributes):
    saved = ("steps", "frames")

    def __init__(self, settings: Pqn, course: Course, seed: int) -> None:
        self.settings = settings
        pipes = streams(seed, Purpose.PIPES, settings.games)
        self.arena = CompiledArena(settings.setup, pipes, course)
        self._hazards = Hazards(self.arena.world.rules, settings.margin)
        self.memory = Memory(settings.encoding, settings.history, self.arena.observe())
        self.learner = RiskLearner(odds_network(settings, seed), settings)
        self.policy, self.device = NetworkPolicy(self.learner.q, settings), self.learner.device
        self._odds = self.learner.q_function(settings.games)
        self.exploration = streams(seed, Purpose.EXPLORATION, settings.games)
        self._coin = stream(seed, Purpose.REPLAY)
        self.steps, self.practice = 0, Practice()
        self.frames = np.ones(max(settings.games // LOGGED_SHARE, 1), np.int64)
        rollout = (settings.games, settings.rollout)
        self._states = np.empty((*rollout, *self.memory.states.shape[1:]), np.float32)
        self.past = {
            name: np.repeat(now[None], settings.rewind, 0) for name, now in self._present.items()
        }

    @property
    def progress(self) -> float:
        return 1 if self.practice.is_proved else self.steps / self.settings.steps

    @property
    def parts(self) -> Mapping[str, Stateful]:
        present, past = SavedInPlace(self._present), SavedInPlace(self.past)
        practice = {"practice": self.practice} if self.settings.practice_every else {}
        return dict(agent=self, present=present, past=past, learner=self.learner, **practice)

    def files(self) -> Files:
        practice = self.practice.files() if self.settings.practice_every else {}
        return policy_file(self.learner.network) | practice

    @property
    def _present(self) -> Arrays:
        return present_of(self.arena.games, self.memory)

    def play_round(self) -> Round:
        settings, shape = self.settings, self._states.shape[:2]
        epsilon, episodes = float(epsilon_at(settings.epsilon, self.steps)), []
        flaps, greedy = np.empty((2, *shape), np.bool_)
        best, hazards = np.empty((2, *shape), np.float32)
        self._restart_long_games()
        for name, now in self._present.items():  # oldest first
            self.past[name][:-1], self.past[name][-1:] = self.past[name][1:], now
        if self.practice.situations:
            self._start_at_counterexamples()
        odds = self._odds(self.memory.states)
        for step in range(settings.rollout):
            self._states[:, step] = self.memory.states
            flaps[:, step], hazards[:, step], ended = self._step(odds, epsilon)
            episodes.append(ended)
            odds = self._odds(self.memory.states)
            best[:, step], greedy[:, step] = np.maximum(*odds.T), odds[:, 1] > odds[:, 0]
        # Watkins's cut: a crash after a random action says nothing of the steps before it.
        traces = settings.trace_decay * (greedy == np.roll(flaps, -1, axis=1))
        returns = crash_returns(expit(-best), hazards, traces, settings.discount)
        rate = settings.learning_rate * self._rate_share
        # Games are independent, so a minibatch can be whole rollouts and nothing is shuffled.
        minibatches = (
            part.reshape(settings.minibatches, -1, *part.shape[2:])
            for part in (self._states, flaps, returns)
        )
        totals = self.learner.learn(*minibatches, tf.constant(rate, tf.float32))
        loss, mean_q = totals.numpy().tolist()
        since_search = self._since_search(self.steps)
        if since_search is not None and since_search < settings.round_steps:
            stored = policy_file(self.learner.network)["policy.keras"]  # prove what users will load
            self.practice.search(read_policy(settings, stored), self.steps)
        return Round(np.concatenate(episodes), settings.minibatches, loss, mean_q, epsilon)

    @property
    def _rate_share(self) -> float:
        """In practice it falls anew towards each search.

        Large steps mend crashes, but their noise makes others, which small steps then remove.
        """
        settings = self.settings
        since_search = self._since_search(self.steps - settings.round_steps)
        if settings.practice_every and since_search is not None:
            return PRACTICE_RATE_SHARE * (1 - since_search / settings.practice_every)
        return max(1 - self.steps / settings.anneal_steps, FINAL_RATE_SHARE)

    def _since_search(self, steps: int) -> int | None:
        """The steps since a search for crashes was last due; None outside practice."""
        practised, every = steps - self.settings.anneal_steps, self.settings.practice_every
        return practised % every if every and practised >= 0 else None

    def _start_at_counterexamples(self) -> None:
        """The games take turns. Each keeps its own random pipes for what follows."""
        turn = self.steps // self.settings.round_steps % PRACTICE_TURNS
        games = np.arange(len(self.frames) + turn, self.settings.games, PRACTICE_TURNS)
        count = len(self.practice.situations["games"])
        rows = [int(count * uniform(self._coin, -self.steps - game)) for game in games.tolist()]
        situations = {name: array[rows] for name, array in self.practice.situations.items()}
        for field in ("stream", "drawn"):
            situations["games"][field] = self.arena.games[field][games]
        for name, now in self._present.items():
            now[games] = self.past[name][:, games] = situations[name]

    def _restart_long_games(self) -> None:
        """An agent that seldom crashes would seldom see a game's opening, and forget it."""
        long = self.arena.games["score"] >= self.settings.restart_at
        long[: len(self.frames)] = False
        if long.any():
            for index in long.nonzero()[0]:
                restart(self.arena.games[index], self.arena.world.rules, self.arena.course)
            self.memory.restart(long, self.arena.world.observe(self.arena.games[long]))

    def _rewind(self, crashed: NDArray[np.bool_]) -> None:
        """Crashes grow too rare to learn from, so a game gets further tries at the same pipes."""
        games = [
            game
            for game in crashed.nonzero()[0].tolist()
            if game >= len(self.frames) and uniform(self._coin, self.steps + game) < REWOUND_SHARE
        ]
        for name, now in self._present.items():
            now[games] = self.past[name][0, games]

    def _step(
        self, odds: NDArray[Any], epsilon: float
    ) -> tuple[NDArray[np.bool_], NDArray[np.float32], Episodes]:
        logged = slice(len(self.frames))
        flaps = choose_flaps(odds, epsilon, self.exploration, self.steps, FLAP_SHARE)
        flaps[logged] = odds[logged, 1] > odds[logged, 0]
        exploring = self.arena.games[logged.stop :]
        push_to_extremes(exploring, self.arena.world.rules, self.settings.extreme_gaps)
        outcome = self.arena.step(flaps)
        hazards = self._hazards(self.arena.games)
        self.memory.see(outcome.observations, flaps)
        if outcome.crashed.any():
            self.memory.restart(outcome.crashed, outcome.observations[outcome.crashed])
            if self.settings.rewind:
                self._rewind(outcome.crashed)
        self.steps += len(flaps)
        self.frames += 1
        ended = outcome.crashed[logged].nonzero()[0]
        episodes = episodes_of(outcome.scores[ended], self.frames[ended])
        self.frames[ended] = 1
        return flaps, hazards, episodes
