"""One step of play, shared by the classic, the pixel and the Gymnasium game."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from flappylab.compiled import compiled
from flappylab.game.course import Course
from flappylab.game.geometry import (
    BIRD_HEIGHT,
    BIRD_WIDTH,
    BIRD_X,
    FLAP_SPEED,
    PIPE_HEIGHT,
    PIPE_SPEED,
    PIPE_WIDTH,
    TOP_SPEED,
)
from flappylab.game.rules import OVERLAP_COLUMNS, Rules
from flappylab.game.streams import uniform

type Game = Any  # a record of dtype GAME
type Games = Any  # a record array of them

PAIRS = 3
NO_PAIR_X = 10_000
START_SPACING = 144
NEW_PAIR_X = 298
RECYCLED_PAIR_X = 397  # the package's is 397.6; see `features.exact_x`
FLAP_TILT, LOWEST_TILT, TILT_SPEED = 45, -90, 3  # degrees
WING_CYCLE = (0, 1, 2, 1)

GAME = np.dtype(
    [
        ("y", "i8"),
        ("speed", "i8"),
        ("tilt", "i8"),
        ("wing", "i8"),
        ("wing_beats", "i8"),
        ("steps_to_beat", "i8"),
        ("pair_x", "i8", PAIRS),  # from left to right
        ("gap_top", "i8", PAIRS),
        ("score", "i8"),
        ("stream", "i8"),  # of the random gap tops
        ("drawn", "i8"),  # gap tops so far, over all of this record's games
        ("scored", "?"),
        ("crashed", "?"),
    ],
    align=True,
)


def new_games(streams: ArrayLike) -> Games:
    """One record for each random stream. Each needs a `restart` before its first step."""
    games = np.zeros(np.size(streams), GAME).view(np.recarray)
    games.stream = streams
    return games


@compiled
def restart(game: Game, rules: Rules, course: Course) -> None:
    game.y, game.speed, game.tilt = rules.start_y, FLAP_SPEED, FLAP_TILT
    game.wing, game.steps_to_beat = 0, 3
    if rules.restarts_wings:
        game.wing_beats = 0
    game.score, game.scored, game.crashed = 0, False, False
    game.pair_x[2], game.gap_top[2] = NO_PAIR_X, 0
    for pair in range(3 if rules.recycles_pairs else 2):
        game.pair_x[pair] = rules.first_pair_x + pair * START_SPACING
        game.gap_top[pair] = draw_gap_top(game, rules, course)


@compiled
def step(game: Game, rules: Rules, course: Course, flap: bool) -> None:
    game.scored = is_passing(game)
    game.score += game.scored
    beat_wings(game)
    move_bird(game, rules, flap)
    move_pipes(game, rules, course)
    game.crashed = has_crashed(game, rules)


@compiled
def is_passing(game: Game) -> bool:
    """Whether the next step scores: the pair's middle has just reached the bird's."""
    return 44 < game.pair_x[0] <= 48


@compiled
def beat_wings(game: Game) -> None:
    game.steps_to_beat -= 1
    if game.steps_to_beat == 0:
        game.wing = WING_CYCLE[game.wing_beats & 3]
        game.wing_beats += 1
        game.steps_to_beat = 3


@compiled
def move_bird(game: Game, rules: Rules, flap: bool) -> None:
    if flap and game.y > rules.no_flap_y:
        game.speed, game.tilt = FLAP_SPEED, FLAP_TILT
    else:
        game.speed = min(game.speed + 1, TOP_SPEED)
        game.tilt = max(game.tilt - TILT_SPEED, LOWEST_TILT)
    game.y = min(max(game.y + game.speed, rules.least_y), rules.most_y)


@compiled
def move_pipes(game: Game, rules: Rules, course: Course) -> None:
    for pair in range(PAIRS):
        game.pair_x[pair] -= PIPE_SPEED
    if 0 < game.pair_x[0] <= PIPE_SPEED and not rules.recycles_pairs:
        game.pair_x[2], game.gap_top[2] = NEW_PAIR_X, draw_gap_top(game, rules, course)
    elif game.pair_x[0] < -PIPE_WIDTH:
        for pair in range(PAIRS - 1):
            game.pair_x[pair], game.gap_top[pair] = game.pair_x[pair + 1], game.gap_top[pair + 1]
        if rules.recycles_pairs:
            game.pair_x[2], game.gap_top[2] = RECYCLED_PAIR_X, draw_gap_top(game, rules, course)
        else:
            game.pair_x[2], game.gap_top[2] = NO_PAIR_X, 0


@compiled
def has_crashed(game: Game, rules: Rules) -> bool:
    return game.y >= rules.crash_y or hits_pipe(game, rules)


@compiled
def hits_pipe(game: Game, rules: Rules) -> bool:
    # Only the first pair is ever near enough to touch the bird.
    column = BIRD_X + BIRD_WIDTH - 1 - game.pair_x[0]
    row = game.y + BIRD_HEIGHT - 1 - (game.gap_top[0] - PIPE_HEIGHT)
    # Unsigned indices spare Numba's test for negative ones.
    return (
        0 <= column < OVERLAP_COLUMNS
        and rules.hits[np.uint64(game.wing), np.uint64(column), np.uint64(row)] != 0
    )


@compiled
def draw_gap_top(game: Game, rules: Rules, course: Course) -> int:
    """Past a course's end this repeats its last gap; callers check with `require_enough`."""
    index = game.drawn
    game.drawn += 1
    if len(course):
        return int(course[min(index, len(course) - 1)])
    choice = int(uniform(game.stream, index) * rules.gap_top_count)
    return rules.least_gap_top + rules.gap_top_step * choice
