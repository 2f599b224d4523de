"""Every state that a policy can reach in the Gymnasium game, breadth first.

A state is a game and the player's memory, just before a further gap comes into sight. There the
search branches on that gap, and flies all branches at once until the next one. Equal states merge.
"""

import copy
from collections import deque
from collections.abc import Callable
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flappylab.compiled import in_place
from flappylab.errors import FlappyError
from flappylab.exact.chain import CRASH, EDGE, START, Chain
from flappylab.game.course import Course
from flappylab.game.definitions import Setup
from flappylab.game.geometry import PIPE_SPEED, SCREEN_WIDTH
from flappylab.game.physics import Games, new_games, restart, step
from flappylab.game.player import MakePlayer, Player
from flappylab.game.rules import Rules
from flappylab.game.world import World

MOST_STATES = 500_000
STATES_AT_ONCE = 512
MOST_BRANCHES = 64 * STATES_AT_ONCE
STATE_FIELDS = ("y", "speed", "tilt", "pair_x", "gap_top")  # wings do not collide in this game


class Flock(NamedTuple):
    """Games with their pipes at the same x, and the player in each."""

    games: Games
    player: Player
    edges: NDArray[np.void]  # the one that each is flying, or has flown

    def taken(self, rows: NDArray[Any]) -> "Flock":
        (player := copy.copy(self.player)).keep(rows)
        return Flock(self.games[rows], player, self.edges[rows])


class Search:
    def __init__(self, setup: Setup, doubt: float = 0) -> None:
        """Where two values are within `doubt` of each other, relatively, it takes both actions."""
        self._world, self._doubt = World(setup), doubt
        self._tops = np.array(setup.game.gap_tops, np.int16)
        self._unseen: Course = self._tops[:1]  # stands for each gap that is out of sight
        self._states: dict[bytes, int] = {b"": START}
        self._edges: list[NDArray[np.void]] = []
        self._waiting: deque[Flock] = deque()

    def run(self, make_player: MakePlayer, report: Callable[[float], object]) -> Chain:
        """`report` gets the share of the states found so far that are done."""
        games, edges = new_games(self._tops).view(np.ndarray), np.zeros(len(self._tops), EDGE)
        for game in games:
            restart(game, self._world.rules, self._unseen)
        games["gap_top"][:, 0] = edges["gap_top"] = self._tops
        self._fly(Flock(games, make_player(self._world.observe(games)), edges))
        done = 0
        while self._waiting:
            states = self._waiting.popleft()
            for first in range(0, count := len(states.games), STATES_AT_ONCE):
                self._fly(
                    self._branched(states, np.arange(first, min(first + STATES_AT_ONCE, count)))
                )
            report((done := done + count) / len(self._states))
        return Chain(len(self._states), np.concatenate(self._edges))

    def _branched(self, states: Flock, rows: NDArray[np.int64]) -> Flock:
        flock = states.taken(np.repeat(rows, len(self._tops)))
        tops, edges = np.tile(self._tops, len(rows)), flock.edges
        flock.games["gap_top"][:, _entering(flock.games)] = tops[:, None]
        flock.games["score"] = 0
        edges["source"], edges["gap_top"] = edges["target"], tops
        return flock

    def _fly(self, flock: Flock) -> None:
        while True:
            flock, flaps = self._decide(flock)
            _step_all(flock.games, self._world.boxed_rules, self._unseen, flaps)
            flock.player.see(self._world.observe(flock.games), flaps)
            if (crashed := flock.games["crashed"]).any():
                self._note(flock.edges[crashed], flock.games[crashed], CRASH)
                if crashed.all():
                    return
                flock = flock.taken(~crashed)
            if _entering(flock.games).any():
                break
        self._arrive(flock)

    def _decide(self, flock: Flock) -> tuple[Flock, NDArray[np.bool_]]:
        no_flap, flap = flock.player.values().T
        flaps = flap > no_flap
        if not self._doubt:
            return flock, flaps
        unsure = np.flatnonzero(np.abs(flap - no_flap) <= self._doubt * (1 + np.abs(flap)))
        if not len(unsure):
            return flock, flaps
        if len(flaps) > MOST_BRANCHES:
            raise FlappyError("this policy's two values are nearly equal too often for a proof")
        return flock.taken(np.append(np.arange(len(flaps)), unsure)), np.append(
            flaps, ~flaps[unsure]
        )

    def _arrive(self, flock: Flock) -> None:
        known, count = len(self._states), len(flock.games)
        parts = [flock.games[field] for field in STATE_FIELDS] + flock.player.memory()
        rows = np.hstack([np.ascontiguousarray(p).reshape(count, -1).view(np.uint8) for p in parts])
        keys = (blake2b(row, digest_size=16).digest() for row in rows)
        targets = np.array([self._states.setdefault(key, len(self._states)) for key in keys])
        if len(self._states) > MOST_STATES:
            raise FlappyError(
                f"this policy reaches over {MOST_STATES:,} states, too many to certify"
            )
        self._note(flock.edges, flock.games, targets)
        numbers, first = np.unique(targets, return_index=True)
        if len(new := first[numbers >= known]):
            self._waiting.append(flock.taken(new))

    def _note(self, edges: NDArray[np.void], games: Games, targets: Any) -> None:
        edges["target"], edges["pipes"] = targets, games["score"]
        self._edges.append(edges)


def _entering(games: Games) -> NDArray[np.bool_]:
    """Which pairs the next step brings into sight. No ray reaches beyond the screen."""
    beyond = games["pair_x"][0] - SCREEN_WIDTH
    return (beyond > 0) & (beyond <= PIPE_SPEED)


@in_place
def _step_all(
    games: Games, boxed_rules: NDArray[Rules], course: Course, flaps: NDArray[np.bool_]
) -> None:
    for index, game in enumerate(games):
        step(game, boxed_rules[0], course, flaps[index])
