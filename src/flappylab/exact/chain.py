"""A deterministic policy's play as a Markov chain, in which only the gaps are random."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph, linalg

CRASH = -1
START = 0  # the state before a game's first gap is drawn
EDGE = np.dtype([(name, np.int32) for name in ("source", "gap_top", "target", "pipes")])


class Chain(NamedTuple):
    """Each state has an edge for every next gap, all equally likely. They are in search order."""

    states: int
    edges: NDArray[np.void]

    def shortest_crash(self) -> list[int] | None:
        """The gap tops that lead to it."""
        crashes = self.edges[self.edges["target"] == CRASH]
        if not len(crashes):
            return None
        targets, first = np.unique(self.edges["target"], return_index=True)
        way_in, path = dict(zip(targets.tolist(), self.edges[first], strict=True)), [crashes[0]]
        while path[-1]["source"] != START:
            path.append(way_in[int(path[-1]["source"])])
        return [int(edge["gap_top"]) for edge in reversed(path)]

    def expected_score(self) -> float:
        """It is infinite if play can reach a state from which no crash can follow."""
        source, target, size = self.edges["source"], self.edges["target"], self.states + 1
        chances = 1 / np.bincount(source)[source]
        moves = sparse.csr_array(
            (chances, (source, target % size)), (size, size)
        )  # a crash is last
        if len(csgraph.breadth_first_order(moves.T, size - 1, return_predecessors=False)) < size:
            return math.inf
        # A state's score is the pipes until the next state, plus that state's score.
        pipes = np.bincount(source, chances * self.edges["pipes"], size)
        system = sparse.eye_array(size) - moves
        scores, has_failed = linalg.gmres(system, pipes, rtol=1e-7, restart=150, maxiter=20)
        return float((linalg.spsolve(system, pipes) if has_failed else scores)[START])
