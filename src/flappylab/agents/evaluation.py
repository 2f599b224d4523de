"""Playing without learning, on pipes that training has not seen."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flappylab.agents.exploration import EVEN_ODDS, choose_flaps
from flappylab.agents.policy import Policy, Trial
from flappylab.exact.certificate import Certificate, certify_player
from flappylab.game.arena import Arena, make_arena
from flappylab.game.course import RANDOM_COURSE, Course
from flappylab.game.definitions import Setup
from flappylab.game.episodes import EPISODE, Episodes, episodes_of
from flappylab.game.player import MakePlayer, Player
from flappylab.game.streams import Purpose, streams
from flappylab.settings.common import Evaluation

FRAMES_PER_REPORT = 256
_FLAPS = np.array([[False], [True]])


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


class LockstepPolicy(Policy):
    """One that plays many games at once, and is evaluated and certified in that way."""

    _player: Player | None = None  # of `act`

    @abstractmethod
    def make_player(self, first: NDArray[Any]) -> Player: ...

    def reset(self) -> None:
        self._player = None

    def play(self, trial: Trial) -> Episodes:
        return _play_in_lockstep(self.make_player, trial)

    def certify(self, setup: Setup, report: Callable[[float], object]) -> Certificate:
        return certify_player(self.make_player, setup, report)

    def _evaluate(self, observation: NDArray[Any]) -> NDArray[Any]:
        if self._player is None:
            self._player = self.make_player(observation[None])
        else:
            self._player.see(observation[None], _FLAPS[int(self.values[1] > self.values[0])])
        return self._player.values()[0]


def _play_in_lockstep(make_player: MakePlayer, trial: Trial) -> Episodes:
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
