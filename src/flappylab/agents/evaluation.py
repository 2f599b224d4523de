"""Playing without learning, on pipes that training has not seen."""

import numpy as np
from numpy.typing import NDArray

from flappylab.agents.neural.encoding import Memory
from flappylab.agents.exploration import EVEN_ODDS, choose_flaps
from flappylab.agents.grid import Grid
from flappylab.agents.policy import NetworkPolicy, Policy, TablePolicy
from flappylab.agents.tabular import FRAMES_PER_CALL, Episodes, Table, would_flap
from flappylab.agents.worlds import arena_of, world_of
from flappylab.compiled import compiled
from flappylab.game.arena import Arena
from flappylab.game.course import RANDOM_COURSE, Course, require_enough
from flappylab.game.physics import Game, new_games, restart, step
from flappylab.game.rules import Rules
from flappylab.game.streams import Purpose, streams
from flappylab.settings.common import Common, Games
from flappylab.settings.neural import Evaluation


def evaluate(
    policy: Policy,
    settings: Common,
    test: Games,
    seed: int,
    course: Course = RANDOM_COURSE,
    purpose: Purpose = Purpose.EVALUATION,
    on_package: bool | None = None,
) -> Episodes:
    """Random games each have a stream of their own. On a course, they follow one another."""
    pipes = streams(seed, purpose, test.games)
    if isinstance(policy, TablePolicy):
        return _play_table(policy, world_of(settings).rules, test.max_score, pipes, course)
    assert isinstance(policy, NetworkPolicy)
    assert isinstance(test, Evaluation)
    exploration = streams(seed, Purpose.EVALUATION_EXPLORATION, test.games)
    if not len(course):
        arena = arena_of(settings, pipes, course, on_package)
        return _play_in_lockstep(policy, arena, test, exploration)
    arena, played = arena_of(settings, pipes[:1], course, on_package), list[Episodes]()
    for own in exploration[:, None]:
        if played and played[-1][0, 2]:  # a crashed game has restarted already
            arena.restart()
        played.append(_play_in_lockstep(policy, arena, test, own))
    return np.concatenate(played)


def _play_in_lockstep(
    policy: NetworkPolicy, arena: Arena, test: Evaluation, exploration: NDArray[np.int64]
) -> Episodes:
    memory = Memory(policy.settings, arena.observe())
    episodes = np.zeros((len(exploration), 3), np.int64)
    playing, frames = np.arange(len(exploration)), 1
    while True:
        flaps = choose_flaps(
            policy.q(memory.states), test.epsilon, exploration[playing], frames, EVEN_ODDS
        )
        outcome = arena.step(flaps)
        frames += 1
        memory.push(outcome.observations, flaps)
        over = outcome.crashed | (outcome.scores >= test.max_score)
        for game in over.nonzero()[0]:
            episodes[playing[game]] = outcome.scores[game], frames, not outcome.crashed[game]
        if over.all():
            return episodes
        if over.any():
            playing = playing[~over]
            memory.keep(~over)
            arena.keep(~over)


def _play_table(
    policy: TablePolicy, rules: Rules, max_score: int, pipes: NDArray[np.int64], course: Course
) -> Episodes:
    game, q = new_games(0)[0], policy.q.reshape(-1)
    episodes = np.zeros((len(pipes), 3), np.int64)
    for episode, stream in zip(episodes, pipes, strict=True):
        if not len(course):
            game.stream, game.drawn = stream, 0
        restart(game, rules, course)
        frames = 1
        while not game.crashed and game.score < max_score:
            frames += _play_on(game, rules, course, policy.grid, q, max_score)
            require_enough(course, game.drawn)
        episode[:] = game.score, frames, not game.crashed
    return episodes


@compiled
def _play_on(game: Game, rules: Rules, course: Course, grid: Grid, q: Table, max_score: int) -> int:
    steps = 0
    while not game.crashed and game.score < max_score and steps < FRAMES_PER_CALL:
        step(game, rules, course, would_flap(game, grid, q))
        steps += 1
    return steps
