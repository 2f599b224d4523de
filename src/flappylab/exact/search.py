"""Every state that a policy can reach in the Gymnasium game, breadth first.

A state is a game and the player's memory, just before a further gap comes into sight. There the
search branches on that gap, and flies all branches at once until the next one. Equal states merge.
"""

import copy
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flappylab.compiled import in_place
from flappylab.errors import FlappyError
from flappylab.exact.chain import CRASH, EDGE, Chain, Edges
from flappylab.exact.numbering import Memo, Numbering
from flappylab.game.course import Course
from flappylab.game.definitions import Setup
from flappylab.game.geometry import PIPE_SPEED, SCREEN_WIDTH
from flappylab.game.physics import Games, new_games, restart, step
from flappylab.game.player import MakePlayer, Player
from flappylab.game.rules import Rules
from flappylab.game.world import World

MOST_STATES = 500_000
DOUBT = 1e-4  # a hundred times what another CPU's rounding does to a small network's values
STATES_AT_ONCE = 64
MOST_BRANCHES = 1024 * STATES_AT_ONCE
STATE_FIELDS = ("y", "speed", "tilt", "pair_x", "gap_top")  # wings do not collide in this game


class Flock(NamedTuple):
    """Games with their pipes at the same x, and the player in each."""

    games: Games
    player: Player
    edges: Edges  # the one that each is flying, or has flown

    def taken(self, rows: NDArray[Any]) -> Flock:
        (player := copy.copy(self.player)).keep(rows)
        return Flock(self.games[rows], player, self.edges[rows])


class Search:
    def __init__(self, make_player: MakePlayer, setup: Setup) -> None:
        self._make_player, self._world, self._memo = make_player, World(setup), Memo()
        self._tops = np.array(setup.game.gap_tops, np.int16)
        self._unseen: Course = self._tops[:1]  # stands for each gap that is out of sight

    def run(
        self, doubt: float = 0, report: Callable[[float], object] = lambda share: None
    ) -> Chain:
        """Where two values are within `doubt` of each other, relatively, it takes both actions.

        `report` gets the share of the states found so far that are done.
        """
        self._doubt, self._states = doubt, Numbering()
        self._edges: list[Edges] = []
        self._found: list[Flock] = []  # every state but the start, in order
        games, edges = new_games(self._tops).view(np.ndarray), np.zeros(len(self._tops), EDGE)
        for game in games:
            restart(game, self._world.rules, self._unseen)
        games["gap_top"][:, 0] = edges["gap_top"] = self._tops
        self._fly(Flock(games, self._make_player(self._world.observe(games)), edges))
        for states in self._found:  # it grows meanwhile
            rows = np.arange(len(states.games))
            for some in np.split(rows, rows[STATES_AT_ONCE::STATES_AT_ONCE]):
                tops = np.tile(self._tops, len(some))
                self._fly(_branched(states.taken(some.repeat(len(self._tops))), tops))
            report(states.edges["target"][-1] / self._states.count)
        edges = np.concatenate(self._edges)
        edges = edges[np.argsort(edges["source"], kind="stable")]
        return Chain(self._states.count + 1, len(self._tops), edges)

    def starts_of(self, edges: Edges) -> list[Flock]:
        """The games and players with which these edges of the last run begin, but for the start."""
        flocks = []
        for states in self._found:
            rows = edges["source"] - states.edges["target"][0]
            if (is_here := (rows >= 0) & (rows < len(states.games))).any():
                flocks.append(_branched(states.taken(rows[is_here]), edges["gap_top"][is_here]))
        return flocks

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
        values = self._memo(flock.player.memory(), lambda new: flock.taken(new).player.values())
        no_flap, flap = values.T
        flaps = flap > no_flap
        unsure = np.flatnonzero(np.abs(flap - no_flap) < self._doubt * (1 + np.abs(flap)))
        if not len(unsure):
            return flock, flaps
        if len(flaps) > MOST_BRANCHES:
            raise FlappyError("this policy's two values are nearly equal too often for a proof")
        both = flock.taken(np.append(np.arange(len(flaps)), unsure))
        return both, np.append(flaps, ~flaps[unsure])

    def _arrive(self, flock: Flock) -> None:
        parts = [flock.games[field] for field in STATE_FIELDS] + flock.player.memory()
        targets, new = self._states(parts)
        if self._states.count > MOST_STATES:
            raise FlappyError(
                f"this policy reaches over {MOST_STATES:,} states, too many to certify"
            )
        self._note(flock.edges, flock.games, targets)
        if len(new):
            self._found.append(flock.taken(new))

    def _note(self, edges: Edges, games: Games, targets: Any) -> None:
        edges["target"], edges["pipes"], edges["count"] = targets, games["score"], 1
        self._edges.append(edges)


def _branched(flock: Flock, tops: NDArray[np.int16]) -> Flock:
    """Give each game its next gap, in place."""
    flock.games["gap_top"][:, _entering(flock.games)] = tops[:, None]
    flock.games["score"] = 0
    flock.edges["source"], flock.edges["gap_top"] = flock.edges["target"], tops
    return flock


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
