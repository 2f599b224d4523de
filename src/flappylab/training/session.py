"""An agent in training, with its watchers."""

from collections.abc import Callable

from flappylab.agents.agent import Round
from flappylab.agents.evaluation import evaluate
from flappylab.agents.families import family_of
from flappylab.files import Files, json_bytes
from flappylab.game.episodes import tally
from flappylab.runs.logs import episodes_csv
from flappylab.state import Snapshot, Stateful
from flappylab.training import watchers
from flappylab.training.job import Job

ROWS_PER_CHECK = 25  # of training.csv


class Session:
    """Nothing that is recorded depends on the budget, so a longer run continues a shorter one."""

    def __init__(self, job: Job, threads: int = 1) -> None:
        self.seed, self.watching = job.seed, job.settings.watching
        self.agent = family_of(job.settings).make_agent(job.settings, job.inputs, job.seed, threads)
        test, checks, trials, keeps_best_episode, log_block, _ = self.watching
        self._episodes, self._chosen = watchers.EpisodeLog(log_block), watchers.ChosenWeights()
        self.watchers: dict[str, watchers.Watcher] = {"episodes": self._episodes}
        epsilon = test.epsilon if test else 0
        if checks:
            self.watchers["training"] = watchers.TrainingLog(max(checks.every // ROWS_PER_CHECK, 1))
            self.watchers["checks"] = watchers.CheckLog(checks, epsilon, job.seed)
        if trials:
            self.watchers["validation"] = watchers.ValidationLog(
                trials, epsilon, job.seed, self._chosen
            )
        if keeps_best_episode:
            self.watchers["best_episode"] = watchers.BestEpisode(self._chosen)

    @property
    def is_done(self) -> bool:
        return self.agent.progress >= 1

    @property
    def recent_score(self) -> float:
        return tally(self._episodes.last).score

    def advance(self) -> Round:
        steps_before, played = self.agent.steps, self.agent.play_round()
        for watcher in self.watchers.values():
            watcher.see(self.agent, played, steps_before)
        return played

    def logs(self) -> Files:
        return {name: data for w in self.watchers.values() for name, data in w.files().items()}

    def finish(self, report: Callable[[float], object] = lambda games: None) -> Files:
        """Go back to the chosen weights, if any, and score them. Return the logs and the score."""
        if self._chosen.learner:
            self.agent.parts["learner"].restore(self._chosen.learner)
        files, scored = self.logs(), self._episodes.last
        if test := self.watching.evaluation:
            scored = evaluate(self.agent.policy, test, self.seed, report=report)
            files["evaluation.csv"] = episodes_csv(scored)
        return files | {"final.json": json_bytes(tally(scored)._asdict())}

    def snapshot(self) -> Snapshot:
        return {name: part.snapshot() for name, part in self._parts.items()}

    def restore(self, snapshot: Snapshot) -> None:
        for name, part in self._parts.items():
            part.restore(snapshot.get(name, {}))

    @property
    def _parts(self) -> dict[str, Stateful]:
        return {**self.agent.parts, **self.watchers, "chosen": self._chosen}
