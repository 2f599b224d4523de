"""Decide whether a table can ever crash, by visiting every state that it can reach."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flappylab.agents.tabular.grid import CLEARED_X, Grid, layer_of
from flappylab.agents.tabular.learning import Table, would_flap
from flappylab.compiled import compiled
from flappylab.exact.stretches import (
    BIRDS,
    LEAST_TOP,
    TOPS,
    Stretches,
    bird_of,
    enter,
    find_stretches,
)
from flappylab.game.course import Course
from flappylab.game.geometry import SPEEDS
from flappylab.game.physics import Game, step
from flappylab.game.rules import Rules

NODES_PER_CALL = 300_000  # so that Python sees Ctrl-C
CRASHED = -BIRDS  # stays negative however a flight is moved


class Flight(NamedTuple):
    """Through one stretch."""

    end: int  # the bird at its end, or negative after a crash
    least_y: int
    most_y: int


class Search(NamedTuple):
    """Breadth first. A node is a stretch's start: the stretch, the bird and the gap ahead."""

    seen: NDArray[np.bool_]  # [stretch, bird, top]
    nodes: NDArray[np.int32]  # flat indices of `seen`, in the order found
    parents: NDArray[np.int32]  # positions in `nodes`; -1 at a game's start
    crashes: NDArray[np.int32]  # rows of a position in `nodes` and the next top
    counts: NDArray[np.int64]  # nodes expanded, nodes found, crashes found


def certify(
    q: Table, grid: Grid, rules: Rules, most_counterexamples: int = 1
) -> tuple[int, list[Course]]:
    """The number of states reached, and the shortest crashing courses, if there are any."""
    stretches = find_stretches(rules)
    seen = np.zeros((len(stretches.starts), BIRDS, TOPS), np.bool_)
    nodes, parents = np.empty((2, seen.size), np.int32)
    nodes[:TOPS], parents[:TOPS] = bird_of(stretches.starts[0]) * TOPS + np.arange(TOPS), -1
    crashes = np.empty((most_counterexamples, 2), np.int32)
    search = Search(seen, nodes, parents, crashes, counts := np.array([0, TOPS, 0]))
    while counts[0] < counts[1] and counts[2] < most_counterexamples:
        _expand(search, stretches, rules, grid, q)
    return int(counts[1]), [_course(nodes, parents, *at) for at in crashes[: counts[2]]]


@compiled
def _expand(search: Search, stretches: Stretches, rules: Rules, grid: Grid, q: Table) -> None:
    counts, games = search.counts, stretches.starts[:1].copy()
    no_draws = np.full(1, LEAST_TOP, np.int16)
    # Away from the ground and the ceiling, a flight depends only on what the agent sees:
    # the bird's place against the gap ahead, and as much as it can tell of the next gap.
    known = {(-1, 0, 0): Flight(CRASHED, 0, 0)}
    for position in range(counts[0], min(counts[0] + NODES_PER_CALL, counts[1])):
        counts[0] += 1
        stretch, rest = divmod(int(search.nodes[position]), BIRDS * TOPS)
        bird, top = divmod(rest, TOPS)
        following, last_view, flight = stretches.following[stretch], -TOPS, known[-1, 0, 0]
        for next_top in range(TOPS):
            view = layer_of(grid, top, next_top) if grid.dropped_x == CLEARED_X else next_top - top
            if view != last_view:
                key, last_view = (stretch, bird - top * SPEEDS, view), view
                if key in known and _is_clear(_lowered(known[key], top), rules):
                    flight = _lowered(known[key], top)
                else:
                    games[0] = stretches.starts[stretch]
                    enter(games[0], stretch, bird, top, next_top)
                    flight = _fly(games[0], rules, no_draws, grid, q)
                    if _is_clear(flight, rules):
                        known[key] = _lowered(flight, -top)
                    if flight.end < 0 and counts[2] < len(search.crashes):
                        search.crashes[counts[2]] = position, next_top
                        counts[2] += 1
            if flight.end >= 0 and not search.seen[following, flight.end, next_top]:
                search.seen[following, flight.end, next_top] = True
                search.nodes[counts[1]] = (following * BIRDS + flight.end) * TOPS + next_top
                search.parents[counts[1]] = position
                counts[1] += 1


@compiled
def _fly(game: Game, rules: Rules, course: Course, grid: Grid, q: Table) -> Flight:
    drawn, least_y, most_y = game.drawn, game.y, game.y
    while game.drawn == drawn and not game.crashed:
        step(game, rules, course, would_flap(game, grid, q))
        least_y, most_y = min(least_y, game.y), max(most_y, game.y)
    return Flight(CRASHED if game.crashed else bird_of(game), least_y, most_y)


@compiled
def _is_clear(flight: Flight, rules: Rules) -> bool:
    return rules.no_flap_y < flight.least_y and flight.most_y < rules.crash_y


@compiled
def _lowered(flight: Flight, pixels: int) -> Flight:
    return Flight(flight.end + pixels * SPEEDS, flight.least_y + pixels, flight.most_y + pixels)


@compiled
def _course(
    nodes: NDArray[np.int32], parents: NDArray[np.int32], position: int, next_top: int
) -> Course:
    tops = [next_top, next_top]  # the crashing step may draw one more
    while position >= 0:
        tops.append(nodes[position] % TOPS)
        position = parents[position]
    return (np.array(tops[::-1]) + LEAST_TOP).astype(np.int16)
