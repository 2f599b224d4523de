"""Q-learning without replay, after PQN (Gallici et al., 2024): many games, λ-returns, LayerNorm.

It learns only from hazards, so an action's value is its discounted chance of a crash. The network
gives that as log-odds of survival, in which one in a thousand and one in a million lie far apart.
"""

from typing import Any

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import NDArray
from scipy.special import expit

from flappylab.agents.dqn.agent import Round
from flappylab.agents.neural.encoding import Memory
from flappylab.agents.exploration import choose_flaps, epsilon_at
from flappylab.agents.hazards import Hazards
from flappylab.agents.dqn.learner import BaseLearner
from flappylab.agents.networks import q_function, q_network
from flappylab.agents.worlds import CRASH_ONLY, world_of
from flappylab.compiled import compiled
from flappylab.game.arena import Arrays, CompiledArena
from flappylab.game.course import Course
from flappylab.game.physics import Games, restart
from flappylab.game.rules import Rules
from flappylab.game.streams import Purpose, stream, streams, uniform
from flappylab.settings.neural import Pqn

LOGGED_SHARE = 16  # one game in so many plays without exploration; only those are logged
FLAP_SHARE = 1 / 16  # of random actions; at even odds the bird would never leave the ceiling
REWOUND_SHARE = 0.75  # of crashes; not all, as the earlier moment may be lost already
COLDEST = 0.01  # of the learning rate


def crash_returns(
    risks: NDArray[np.float32], hazards: NDArray[Any], traces: NDArray[Any], discount: float
) -> NDArray[np.float32]:
    """λ-returns by [game, step]. After each step come the safer action's risk, and a λ."""
    returns, later = np.empty_like(risks), risks[:, -1]
    for step in reversed(range(risks.shape[1])):
        mixed = traces[:, step] * later + (1 - traces[:, step]) * risks[:, step]
        later = returns[:, step] = hazards[:, step] + (1 - hazards[:, step]) * discount * mixed
    return returns


@compiled
def push_to_extremes(games: Games, rules: Rules, share: float) -> None:
    """Move some new gaps, while still out of sight, to the nearer end of their range.

    A good agent's last crashes are at the steepest steps between gaps, which are rare.
    """
    span = rules.gap_top_step * (rules.gap_top_count - 1)
    for game in games:
        if game.gap_top[2] and uniform(game.stream, -1 - game.drawn) < share:
            is_low = 2 * (game.gap_top[2] - rules.least_gap_top) > span
            game.gap_top[2] = rules.least_gap_top + span * is_low


class RiskLearner(BaseLearner):
    def __init__(self, network: keras.Model, settings: Pqn) -> None:
        super().__init__(network, settings)
        self.learn = tf.function(self._learn, jit_compile=True, autograph=False)

    def _learn(
        self, states: tf.Tensor, flaps: tf.Tensor, returns: tf.Tensor, rate: tf.Tensor
    ) -> tf.Tensor:
        """One update for each minibatch on the first axis. Return the summed (loss, mean Q)."""

        def update(index: tf.Tensor, totals: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            with tf.GradientTape() as tape:
                odds = self.network(states[index])
                taken = tf.where(flaps[index], odds[:, 1], odds[:, 0])
                errors = tf.nn.sigmoid_cross_entropy_with_logits(returns[index], -taken)
                loss = tf.reduce_mean(errors)
            self.adam.apply(tape.gradient(loss, self.weights), rate)
            return index + 1, totals + tf.stack([loss, tf.reduce_mean(tf.reduce_max(odds, 1))])

        return tf.while_loop(lambda index, _: index < states.shape[0], update, (0, tf.zeros(2)))[1]


class PqnAgent:
    def __init__(self, settings: Pqn, course: Course, seed: int) -> None:
        self.settings = settings
        pipes = streams(seed, Purpose.PIPES, settings.games)
        world = world_of(settings)
        self._hazards = Hazards(world.rules, settings.margin)
        self.arena = CompiledArena(world, CRASH_ONLY, pipes, course)
        self.memory = Memory(settings, self.arena.observe())
        self.learner = RiskLearner(q_network(settings, seed), settings)
        self._odds = q_function(self.learner.network, settings, settings.games)
        self.exploration = streams(seed, Purpose.EXPLORATION, settings.games)
        self._coin = stream(seed, Purpose.REPLAY)
        self.steps = 0
        self.frames = np.ones(max(settings.games // LOGGED_SHARE, 1), np.int64)
        rollout = (settings.games, settings.rollout)
        self._states = np.empty((*rollout, *self.memory.states.shape[1:]), np.float32)
        self.past = {
            name: np.repeat(now[None], settings.rewind, 0) for name, now in self._present.items()
        }

    @property
    def _present(self) -> Arrays:
        """All that a game is taken back by, with the game as the first axis."""
        memory = self.memory
        return {"games": self.arena.games, "states": memory.states, "since_flap": memory.since_flap}

    def play_round(self) -> Round:
        """Play one rollout, then learn from it once."""
        settings, shape = self.settings, self._states.shape[:2]
        epsilon, episodes = float(epsilon_at(settings.epsilon, self.steps)), []
        flaps, greedy = np.empty((2, *shape), np.bool_)
        best, hazards = np.empty((2, *shape), np.float32)
        self._restart_long_games()
        for name, now in self._present.items():  # oldest first
            self.past[name][:-1], self.past[name][-1:] = self.past[name][1:], now
        odds = self._odds(self.memory.states)
        for step in range(settings.rollout):
            self._states[:, step] = self.memory.states
            flaps[:, step], hazards[:, step], ended = self._step(odds, epsilon)
            episodes += ended
            odds = self._odds(self.memory.states)
            best[:, step], greedy[:, step] = np.maximum(*odds.T), odds[:, 1] > odds[:, 0]
        # Watkins's cut: a crash after a random action says nothing of the steps before it.
        traces = settings.trace_decay * (greedy == np.roll(flaps, -1, axis=1))
        returns = crash_returns(expit(-best), hazards, traces, settings.discount)
        rate = settings.learning_rate * max(1 - self.steps / settings.cooling, COLDEST)
        # Games are independent, so a minibatch can be whole rollouts and nothing is shuffled.
        minibatches = (
            part.reshape(settings.minibatches, -1, *part.shape[2:])
            for part in (self._states, flaps, returns)
        )
        totals = self.learner.learn(*minibatches, tf.constant(rate, tf.float32))
        return Round(episodes, settings.minibatches, totals.numpy(), epsilon)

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
    ) -> tuple[NDArray[np.bool_], NDArray[np.float32], list[tuple[int, int]]]:
        logged = slice(len(self.frames))
        flaps = choose_flaps(odds, epsilon, self.exploration, self.steps, FLAP_SHARE)
        flaps[logged] = odds[logged, 1] > odds[logged, 0]
        exploring = self.arena.games[logged.stop :]
        push_to_extremes(exploring, self.arena.world.rules, self.settings.extreme_gaps)
        outcome = self.arena.step(flaps)
        hazards = self._hazards(self.arena.games)
        self.memory.push(outcome.observations, flaps)
        if outcome.crashed.any():
            self.memory.restart(outcome.crashed, outcome.observations[outcome.crashed])
            if self.settings.rewind:
                self._rewind(outcome.crashed)
        self.steps += len(flaps)
        self.frames += 1
        ended = outcome.crashed[logged].nonzero()[0]
        episodes = [(outcome.scores[game], self.frames[game]) for game in ended]
        self.frames[ended] = 1
        return flaps, hazards, episodes

    def snapshot(self) -> dict[str, Arrays]:
        return {
            "agent": {"steps": np.array(self.steps), "frames": self.frames},
            "present": self._present,
            "past": self.past,
            "learner": self.learner.snapshot(),
        }

    def restore(self, snapshot: dict[str, Arrays]) -> None:
        self.steps, self.frames = int(snapshot["agent"]["steps"]), snapshot["agent"]["frames"]
        for name, now in self._present.items():
            now[:], self.past[name][:] = snapshot["present"][name], snapshot["past"][name]
        self.learner.restore(snapshot["learner"])
