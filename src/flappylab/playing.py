"""Evaluating, watching and certifying a policy, however the user names it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from flappylab.agents import evaluation
from flappylab.agents.function_policy import FunctionPolicy, PolicyFunction
from flappylab.agents.policy import Policy
from flappylab.agents.user_code import guarded, load_function, read_code, split_reference
from flappylab.errors import FlappyError, say
from flappylab.exact.certificate import Certificate
from flappylab.game.envs.options import GYM_ID, EnvOptions, env_of, read_options
from flappylab.game.episodes import Episodes, Tally, tally
from flappylab.progress import progress_bar
from flappylab.runs.policy_file import open_seed, read_policy
from flappylab.runs.project import find_run
from flappylab.settings.common import MOST_HISTORY, Evaluation
from flappylab.settings.layers import plain
from flappylab.settings.messages import checked

if TYPE_CHECKING:
    import pandas as pd

AnyPolicy = Policy | PolicyFunction | str | os.PathLike[str]
PACKAGE_ID = "FlappyBird-v0"
TABLE_TEST = Evaluation(games=1000, max_score=100_000, epsilon=0)  # if its run had none
USUAL_TEST = Evaluation(games=100, max_score=1000, epsilon=0)  # for a policy without a run


@dataclass(frozen=True)
class Contestant:
    """A policy, and the game that it is to play."""

    policy: Policy
    game: EnvOptions
    name: str = "policy"
    seed: int | None = None  # of its run
    test: Evaluation = USUAL_TEST


@dataclass(frozen=True)
class Evaluated:
    episodes: int
    pipes: int
    crashes: int
    policy_seed: int | None
    capped: int
    mean_score: float | None  # of the games that ended
    median_score: float
    best_score: int
    pipes_per_crash: float | None  # None with no crash
    pipes_per_crash_low: float  # its one-sided 95% bound
    _games: Episodes = field(repr=False, compare=False)

    @property
    def games(self) -> pd.DataFrame:
        """A row for each game."""
        import pandas as pd

        return pd.DataFrame(self._games)[["score", "frames", "capped"]]

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}


def contestant(
    given: AnyPolicy,
    env: str | None,
    options: Mapping[str, Any],
    params: str | os.PathLike[str] | None = None,
) -> Contestant:
    """One of our policies plays its own game, unless `env` or `options` change it."""
    if isinstance(given, str) and (reference := split_reference(given)):
        given = guarded(load_function(read_code(Path(reference[0]), reference[1]), reference[1]))
    if isinstance(given, str | os.PathLike):
        seed = open_seed(find_run(given, params))
        test = seed.run.settings.watching.evaluation or TABLE_TEST
        found = contestant(read_policy(seed), env, options)
        return replace(found, name=seed.run.name, seed=seed.number, test=test)
    if isinstance(given, Policy):
        return Contestant(given, _its_game(given, env, options))
    if not callable(given):
        raise FlappyError(f"a policy is a run's name or folder, or a function; not {given!r:.80}")
    if env is None:
        raise FlappyError(f"a function needs an environment to play, such as env={GYM_ID}")
    history = (options := dict(options)).pop("history", None)
    if history not in (None, *range(1, MOST_HISTORY + 1)):
        raise FlappyError(f"history: must be from 1 to {MOST_HISTORY}")
    game = _read_game(env, options)
    return Contestant(FunctionPolicy(given, game.setup, history), game)


def evaluate(
    player: Contestant, episodes: int | None, max_score: int | None, seed: int | None
) -> Evaluated:
    """With no option, a seed plays the very games of its run's final evaluation."""
    course, usual = player.game.course, player.test
    sizes = {
        "games": (1 if len(course) else usual.games) if episodes is None else episodes,
        "max_score": player.game.score_limit or usual.max_score if max_score is None else max_score,
    }
    test = checked(Evaluation, plain(sizes) | {"epsilon": usual.epsilon}, {"games": "episodes"})
    if (pipes_seed := (player.seed or 0) if seed is None else seed) < 0:
        raise FlappyError(f"seed: {seed} is negative")
    with progress_bar(player.name, test.games) as bar:
        games = evaluation.evaluate(
            player.policy,
            test,
            pipes_seed,
            course=course,
            setup=player.game.setup,
            report=lambda done: bar.update(min(done, test.games) - bar.n),
        )
        bar.update(test.games - bar.n)
    return _evaluated(tally(games), games, player.seed)


def certify(player: Contestant) -> Certificate:
    if len(player.game.course) or player.game.score_limit:
        raise FlappyError("gap_tops and score_limit do not apply, as a certificate covers all play")
    if player.test.epsilon:
        say(f"{player.name} is evaluated with random actions; a certificate covers none of them")
    with progress_bar(player.name, 1) as bar:
        return player.policy.certify(player.game.setup, lambda share: bar.update(share - bar.n))


def _evaluated(total: Tally, games: Episodes, seed: int | None) -> Evaluated:
    ended = games["score"][games["capped"] == 0]
    return Evaluated(
        *total,
        policy_seed=seed,
        capped=total.capped,
        mean_score=float(ended.mean()) if len(ended) else None,
        median_score=float(np.median(games["score"])),
        best_score=int(games["score"].max()),
        pipes_per_crash=total.score if total.crashes else None,
        pipes_per_crash_low=total.lower_bound,
        _games=games,
    )


def _its_game(policy: Policy, env: str | None, options: Mapping[str, Any]) -> EnvOptions:
    usual_env, usual = env_of(policy.setup)
    if env is not None and (GYM_ID if env == PACKAGE_ID else env) != usual_env:
        raise FlappyError(f"this policy plays {usual_env}, not {env}")
    game = _read_game(env or usual_env, usual | dict(options))
    if (game.setup.shape, game.setup.normalised) != (policy.setup.shape, policy.setup.normalised):
        raise FlappyError(f"this policy needs the observations of {usual_env} with {usual}")
    return replace(game, setup=replace(game.setup, ray_step=policy.setup.ray_step))


def _read_game(env: str, options: Mapping[str, Any]) -> EnvOptions:
    if env != PACKAGE_ID:
        return read_options(env, options)
    game = read_options(GYM_ID, options)
    if len(game.course):
        raise FlappyError("gap_tops: the package draws its own pipes")
    return replace(game, setup=replace(game.setup, on_package=True))
