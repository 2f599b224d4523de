"""A neural agent in training, with the records kept of it."""

from array import array

import keras
import numpy as np

from flappylab.agents.dqn.agent import DqnAgent, make_agent
from flappylab.agents.evaluation import evaluate
from flappylab.agents.policy import NetworkPolicy
from flappylab.agents.pqn import PqnAgent
from flappylab.agents.tabular import Episodes
from flappylab.errors import FlappyError
from flappylab.game.arena import Arrays
from flappylab.game.course import Course
from flappylab.game.streams import Purpose
from flappylab.runs.files import Files, csv_bytes, episodes_csv
from flappylab.runs.scores import LAST_EPISODES, Tally, tally
from flappylab.settings.common import Games
from flappylab.settings.neural import Dqn, Evaluation, Neural, Pqn

ROWS_PER_CHECK = 25  # of training.csv


class Session:
    """Nothing here depends on `settings.steps`, so a longer run continues a shorter one."""

    def __init__(self, settings: Neural, course: Course, seed: int) -> None:
        self.settings, self.seed = settings, seed
        self.agent: DqnAgent | PqnAgent
        if isinstance(settings, Pqn):
            self.agent = PqnAgent(settings, course, seed)
        else:
            assert isinstance(settings, Dqn)
            self.agent = make_agent(settings, course, seed)
        self.policy = NetworkPolicy(self.agent.learner.q, settings)
        self._episodes = array("q")  # flat rows of score, frames, capped
        self.training: list[list[float]] = []  # step, loss, mean Q, ε
        self.checks: list[list[int]] = []  # step, games, pipes, crashes
        self.validation = settings.validation if isinstance(settings, Pqn) else None
        self.trials: list[list[int]] = []  # of the validation; as the checks
        self._chosen: Arrays = {}  # the learner at the best of them
        self._sums = np.zeros(3)  # loss, mean Q and updates since the last row

    def advance(self) -> None:
        before = self.agent.steps
        played = self.agent.play_round()
        steps, checks = self.agent.steps, self.settings.checks

        def is_due(every: int) -> bool:
            return steps // every > before // every

        if not np.isfinite(played.totals[0]):
            raise FlappyError(
                f"the loss is not finite at step {steps:,}; "
                "try a lower learning_rate or smaller rewards"
            )
        for score, frames in played.episodes:
            self._episodes.extend((score, frames, 0))
        self._sums += (*played.totals, played.updates)
        if is_due(max(checks.every // ROWS_PER_CHECK, 1)) and self._sums[2]:
            self.training.append([steps, *self._sums[:2] / self._sums[2], played.epsilon])
            self._sums[:] = 0
        if is_due(checks.every):
            self.checks.append([steps, *self._play(checks)])
        validation = self.validation
        if validation and steps >= validation.start and is_due(validation.every):
            self.trials.append([steps, *self._play(validation)])
            scores = [Tally(*trial[1:]).score for trial in self.trials]
            if scores[-1] == max(scores):
                self._chosen = self.agent.learner.snapshot()

    def _play(self, size: Games) -> Tally:
        """On pipes that neither training nor the final evaluation meets."""
        epsilon = self.settings.evaluation.epsilon
        test = Evaluation(games=size.games, max_score=size.max_score, epsilon=epsilon)
        return tally(
            evaluate(self.policy, self.settings, test, self.seed, purpose=Purpose.PROGRESS_CHECK)
        )

    def finish(self) -> Episodes:
        """Go back to the weights that the validation chose, if any, and evaluate them."""
        if self._chosen:
            self.agent.learner.restore(self._chosen)
        return evaluate(self.policy, self.settings, self.settings.evaluation, self.seed)

    @property
    def network(self) -> keras.Model:
        return self.agent.learner.network

    @property
    def episodes(self) -> Episodes:
        return np.array(self._episodes).reshape(-1, 3)

    @property
    def recent_score(self) -> float:
        return tally(np.array(self._episodes[-3 * LAST_EPISODES :]).reshape(-1, 3)).score

    def logs(self) -> Files:
        training = [(int(step), *(f"{x:.6g}" for x in rest)) for step, *rest in self.training]
        logs = {
            "episodes.csv": episodes_csv(self.episodes),
            "training.csv": csv_bytes([("step", "loss", "mean_q", "epsilon"), *training]),
            "checks.csv": csv_bytes([("step", *Tally._fields), *self.checks]),
        }
        if self.validation:
            logs["validation.csv"] = csv_bytes([("step", *Tally._fields), *self.trials])
        return logs

    def snapshot(self) -> dict[str, Arrays]:
        records = {
            "episodes": self.episodes,
            "training": np.array(self.training),
            "checks": np.array(self.checks),
            "sums": self._sums,
        }
        if self.validation:
            records["trials"] = np.array(self.trials)
        return self.agent.snapshot() | {"records": records, "chosen": self._chosen}

    def restore(self, snapshot: dict[str, Arrays]) -> None:
        self.agent.restore(snapshot)
        records = snapshot["records"]
        self._episodes = array("q", records["episodes"].tobytes())
        self.training, self.checks = records["training"].tolist(), records["checks"].tolist()
        self._sums = records["sums"]
        if self.validation:
            self.trials, self._chosen = records["trials"].tolist(), snapshot["chosen"]
