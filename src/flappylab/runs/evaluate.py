"""Evaluate a stored policy."""

from pathlib import Path

import numpy as np

from flappylab.agents.evaluation import evaluate
from flappylab.errors import FlappyError
from flappylab.game.course import make_course
from flappylab.runs.folder import Seed
from flappylab.runs.policy_file import read_policy
from flappylab.runs.scores import tally
from flappylab.settings.common import Games
from flappylab.settings.neural import Evaluation

TABULAR_TEST = Games(games=1000, max_score=100_000)


def evaluate_seed(
    seed: Seed,
    episodes: int | None = None,
    max_score: int | None = None,
    pipes_seed: int | None = None,
    gap_tops: Path | None = None,
    on_package: bool = False,
) -> dict[str, float | None]:
    """With no option, a seed plays the very games of its run's final evaluation."""
    settings = seed.run.settings
    course = make_course(gap_tops, settings.valid_gap_tops)
    if on_package and (gap_tops or not settings.plays_gym):
        raise FlappyError(
            "--package applies only to agents of the Gymnasium game, and not with --gap-tops"
        )
    usual = settings.evaluation or TABULAR_TEST
    test = Evaluation(
        games=episodes or (1 if gap_tops else usual.games),
        max_score=max_score or usual.max_score,
        epsilon=usual.epsilon if isinstance(usual, Evaluation) else 0,
    )
    pipes_seed = seed.number if pipes_seed is None else pipes_seed
    policy = read_policy(seed)
    games = evaluate(policy, settings, test, pipes_seed, course, on_package=on_package)
    total, ended = tally(games), games[games[:, 2] == 0, 0]
    return total._asdict() | {
        "policy_seed": seed.number,
        "capped": total.capped,
        "mean_score": float(ended.mean()) if len(ended) else None,  # a capped game has not ended
        "median_score": float(np.median(games[:, 0])),
        "best_score": int(games[:, 0].max()),
        "pipes_per_crash": total.score if total.crashes else None,
        "pipes_per_crash_low": total.lower_bound,
    }
