"""What is recorded of an agent in training. Each watcher sees every round, from outside."""

import math
from typing import Protocol

import numpy as np

from flappylab.agents.agent import Agent, Round
from flappylab.agents.evaluation import evaluate
from flappylab.errors import FlappyError
from flappylab.files import Files, csv_bytes
from flappylab.game.episodes import EPISODE, LAST_EPISODES, Episodes, Tally, tally
from flappylab.game.streams import Purpose
from flappylab.runs.logs import BLOCK_COLUMNS, as_blocks, episodes_csv, merged
from flappylab.settings.common import Checks, Evaluation, Validation
from flappylab.state import Arrays, SavedAttributes, Stateful


class Watcher(Stateful, Protocol):
    def see(self, agent: Agent, played: Round, steps_before: int) -> None: ...
    def files(self) -> Files: ...


class EpisodeLog:
    def __init__(self, block: int | None) -> None:
        self._block, self._bytes = block, bytearray()

    @property
    def last(self) -> Episodes:
        return np.frombuffer(self._bytes[-LAST_EPISODES * EPISODE.itemsize :], EPISODE)

    def see(self, agent: Agent, played: Round, steps_before: int) -> None:
        self._bytes += played.episodes.tobytes()

    def files(self) -> Files:
        episodes = np.frombuffer(self._bytes, EPISODE)
        if not self._block:
            return {"episodes.csv": episodes_csv(episodes)}
        starts = np.arange(0, len(episodes), self._block)
        rewards = np.split(episodes["reward"], starts[1:])
        rows = [
            (*totals, f"{earned.mean():.6g}", f"{earned.max():.6g}")
            for totals, earned in zip(
                merged(as_blocks(episodes), starts).tolist(), rewards, strict=False
            )
        ]
        return {"blocks.csv": csv_bytes([(*BLOCK_COLUMNS, "mean_reward", "best_reward"), *rows])}

    def snapshot(self) -> Arrays:
        return {"episodes": np.frombuffer(bytes(self._bytes), EPISODE)}

    def restore(self, snapshot: Arrays) -> None:
        self._bytes = bytearray(snapshot["episodes"].tobytes())


class TrainingLog(SavedAttributes):
    """The mean loss and Q of a network's updates."""

    saved = ("rows", "loss", "mean_q", "updates")

    def __init__(self, every: int) -> None:
        self._every = every
        self.rows: list[list[float]] = []  # step, loss, mean Q, ε
        self.loss = self.mean_q = self.updates = 0.0  # sums since the last row

    def see(self, agent: Agent, played: Round, steps_before: int) -> None:
        if not math.isfinite(played.loss):
            raise FlappyError(
                f"the loss is not finite at step {agent.steps:,}; "
                "try a lower learning_rate or smaller rewards"
            )
        self.loss += played.loss
        self.mean_q += played.mean_q
        self.updates += played.updates
        if _is_due(self._every, steps_before, agent) and self.updates:
            means = self.loss / self.updates, self.mean_q / self.updates
            self.rows.append([agent.steps, *means, played.epsilon])
            self.loss = self.mean_q = self.updates = 0.0

    def files(self) -> Files:
        rows = [(int(step), *(f"{x:.6g}" for x in rest)) for step, *rest in self.rows]
        return {"training.csv": csv_bytes([("step", "loss", "mean_q", "epsilon"), *rows])}


class CheckLog(SavedAttributes):
    """Short evaluations, on pipes that neither training nor the final evaluation meets."""

    saved = ("rows",)
    file = "checks.csv"

    def __init__(self, checks: Checks, epsilon: float, seed: int) -> None:
        self._every, self._seed = checks.every, seed
        self._test = Evaluation(games=checks.games, max_score=checks.max_score, epsilon=epsilon)
        self.rows: list[list[int]] = []  # step, games, pipes, crashes

    def see(self, agent: Agent, played: Round, steps_before: int) -> None:
        if _is_due(self._every, steps_before, agent):
            games = evaluate(agent.policy, self._test, self._seed, Purpose.PROGRESS_CHECK)
            self.rows.append([agent.steps, *tally(games)])

    def files(self) -> Files:
        return {self.file: csv_bytes([("step", *Tally._fields), *self.rows])}


class ChosenWeights:
    """The learner as it was at its best, if a watcher chooses."""

    def __init__(self) -> None:
        self.learner: Arrays = {}

    def choose(self, agent: Agent) -> None:
        self.learner = agent.parts["learner"].snapshot()

    def snapshot(self) -> Arrays:
        return self.learner

    def restore(self, snapshot: Arrays) -> None:
        self.learner = snapshot


class ValidationLog(CheckLog):
    """It chooses the weights with the best score. A tie goes to the later ones."""

    file = "validation.csv"

    def __init__(
        self, trials: Validation, epsilon: float, seed: int, chosen: ChosenWeights
    ) -> None:
        super().__init__(trials, epsilon, seed)
        self._start, self._chosen = trials.start, chosen

    def see(self, agent: Agent, played: Round, steps_before: int) -> None:
        if agent.steps >= self._start and _is_due(self._every, steps_before, agent):
            super().see(agent, played, steps_before)
            if ends_with_its_best([Tally(*trial).score for _, *trial in self.rows]):
                self._chosen.choose(agent)


class BestEpisode(SavedAttributes):
    """It chooses the weights after each episode that earns more than all before it."""

    saved = ("reward",)

    def __init__(self, chosen: ChosenWeights) -> None:
        self._chosen, self.reward = chosen, -math.inf

    def see(self, agent: Agent, played: Round, steps_before: int) -> None:
        if (best := played.episodes["reward"].max(initial=-math.inf)) > self.reward:
            self.reward = float(best)
            self._chosen.choose(agent)

    def files(self) -> Files:
        return {}


def ends_with_its_best(scores: list[float]) -> bool:
    return scores[-1] == max(scores)


def _is_due(every: int, steps_before: int, agent: Agent) -> bool:
    return agent.steps // every > steps_before // every
