"""A deterministic policy's play as a Markov chain, in which only the gaps are random."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import linalg

from flappylab.compiled import compiled, in_place

CRASH = -1
START = 0  # the state before a game's first gap is drawn
# One record stands for `count` edges, from consecutive states to consecutive states or to crashes.
EDGE = np.dtype(
    [("source", "i4"), ("target", "i4"), ("gap_top", "i2"), ("pipes", "u1"), ("count", "u1")]
)
LARGEST_SCORE = 1e11  # beyond it, float64 cannot hold a small part of a pipe
MOST_SWEEPS, SOLVER_BYTES = 600, 3 * 10**9
Edges = NDArray[Any]
Floats = NDArray[np.float64]


class Chain(NamedTuple):
    """Each state has an edge for each next gap, all equally likely.

    The edges are sorted by source, in blocks of as many states as there are gaps.
    """

    states: int
    gaps: int
    edges: Edges

    @property
    def crashes(self) -> Edges:
        return self.edges[self.edges["target"] == CRASH]

    def ways_in(self) -> Edges:
        """For each state, the edge that found it, which ends a shortest way there."""
        targets, first = np.unique(self.edges["target"], return_index=True)
        ways = np.zeros(self.states, EDGE)
        ways[targets[targets != CRASH]] = self.edges[first[targets != CRASH]]
        return ways

    def shortest_crash(self) -> list[int] | None:
        """The gap tops that lead to it."""
        ways, path = self.ways_in(), list(self.crashes[:1])
        while path and path[-1]["source"] != START:
            path.append(ways[path[-1]["source"]])
        return [int(edge["gap_top"]) for edge in reversed(path)] or None

    def expected_score(self) -> float | None:
        """Infinite if play can reach a state from which no crash can follow; None if too large."""
        reached, can_crash = np.zeros((2, self.states), np.bool_)
        reached[START] = True
        _spread(reached, self.edges, True)
        _spread(can_crash, self.edges, False)
        if (reached & ~can_crash).any():
            return math.inf

        def swept(scores: Floats, per_pipe: float) -> Floats:
            _sweep(scores, after := np.zeros(self.states), self.edges, self.gaps, per_pipe)
            return after * reached

        # The scores are what a sweep leaves unchanged. Repeated sweeps would need as many as a
        # game has pipes; GMRES needs as many as the chain takes to forget where it was.
        shape = (self.states, self.states)
        system = linalg.LinearOperator(shape, lambda scores: scores - swept(scores, 0), dtype=float)
        earned = swept(np.zeros(self.states), 1)
        kept = min(MOST_SWEEPS // 3, SOLVER_BYTES // earned.nbytes)
        scores, _ = linalg.gmres(
            system, earned, rtol=1e-9, restart=kept, maxiter=MOST_SWEEPS // kept
        )
        is_solved = np.abs(system @ scores - earned).max() < 1e-4  # of a pipe
        return float(scores[START]) if is_solved and scores.max() < LARGEST_SCORE else None


@compiled
def _spread(marked: NDArray[np.bool_], edges: Edges, is_forward: bool) -> None:
    """Mark all that follows a marked state; or else all that leads to one, or to a crash."""
    before = -1
    while before != marked.sum():
        before = int(marked.sum())
        for position in range(len(edges)):
            edge = edges[position if is_forward else -1 - position]
            sources = marked[edge.source : edge.source + edge.count]
            if edge.target == CRASH:
                if not is_forward:
                    sources[:] = True
                continue
            targets = marked[edge.target : edge.target + edge.count]
            if is_forward:
                targets |= sources
            else:
                sources |= targets


@in_place
def _sweep(before: Floats, after: Floats, edges: Edges, gaps: int, per_pipe: float) -> None:
    """A state's score is the mean over its edges of their pipes plus their target's score.

    It goes from the last state to the first, and uses new scores where they are complete.
    """
    chance = 1 / gaps
    for edge in edges[::-1]:
        sums, earned = after[edge.source : edge.source + edge.count], per_pipe * edge.pipes
        if edge.target == CRASH:
            for index in range(len(sums)):
                sums[index] += chance * earned
            continue
        known = after if edge.target // gaps > edge.source // gaps else before
        scores = known[edge.target : edge.target + edge.count]
        for index in range(len(sums)):
            sums[index] += chance * (earned + scores[index])
