"""Playing without learning, on pipes that training has not seen."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from flappylab.agents.exploration import EVEN_ODDS, choose_flaps
from flappylab.agents.policy import Policy, Trial
from flappylab.game.arena import Arena, make_arena
from flappylab.game.course import RANDOM_COURSE, Course
from flappylab.game.definitions import Setup
from flappylab.game.episodes import EPISODE, Episodes, episodes_of
from flappylab.game.streams import Purpose, streams
from flappylab.settings.common import Evaluation

FRAMES_PER_REPORT = 256


class Player(Protocol):
    """A policy in many games at once."""

    def values(self) -> NDArray[np.float32]: ...
    def see(self, observations: NDArray[Any], flaps: NDArray[np.bool_]) -> None: ...
    def keep(self, games: NDArray[np.bool_]) -> None: ...


MakePlayer = Callable[[NDArray[Any]], Player]  # from each game's first observation


def evaluate(
    policy: Policy,
    test: Evaluation,
    seed: int,
    purpose: Purpose = Purpose.EVALUATION,
    course: Course = RANDOM_COURSE,
    setup: Setup | None = None,
    report: Callable[[float], object] = lambda games: None,
) -> Episodes:
    """A game's pipes depend on its number and the seed, and not on how many games there are."""
    pipes = streams(seed, purpose, test.games)
    exploration = streams(seed, Purpose.EVALUATION_EXPLORATION, test.games)
    setup = setup or policy.setup
    return policy.play(
        Trial(setup, test.max_score, test.epsilon, pipes, exploration, course, report)
    )


def play_in_lockstep(make_player: MakePlayer, trial: Trial) -> Episodes:
    if not len(trial.course):
        return _play(make_player, make_arena(trial.setup, trial.pipes), trial)
    arena, played = make_arena(trial.setup, trial.pipes[:1], trial.course), list[Episodes]()
    for stream in trial.exploration[:, None]:
        if played and played[-1]["capped"].all():  # a crashed game has restarted already
            arena.restart()
        one = trial._replace(
            exploration=stream, report=lambda done: trial.report(len(played) + done)
        )
        played.append(_play(make_player, arena, one))
    return np.concatenate(played)


def _play(make_player: MakePlayer, arena: Arena, trial: Trial) -> Episodes:
    player, exploration = make_player(arena.observe()), trial.exploration
    episodes, playing = np.zeros(len(exploration), EPISODE), np.arange(len(exploration))
    frames = 1
    while True:
        flaps = choose_flaps(player.values(), trial.epsilon, exploration, frames, EVEN_ODDS)
        observations, _, crashed, scores = arena.step(flaps)
        frames += 1
        player.see(observations, flaps)
        if frames % FRAMES_PER_REPORT == 0:
            trial.report(len(episodes) - len(playing) + scores.sum() / trial.max_score)
        over = crashed | (scores >= trial.max_score)
        if np.count_nonzero(over):
            episodes[playing[over]] = episodes_of(scores[over], frames, ~crashed[over])
            if over.all():
                return episodes
            playing, exploration = playing[~over], exploration[~over]
            player.keep(~over)
            arena.keep(~over)
