"""What is known for certain of a policy."""

from collections.abc import Callable
from typing import NamedTuple

from flappylab.errors import FlappyError
from flappylab.game.definitions import GYM, Setup
from flappylab.game.physics import PAIRS
from flappylab.game.player import MakePlayer

DOUBT = 1e-4  # a hundred times what another CPU's rounding does to a small network's values


class Certificate(NamedTuple):
    never_crashes: bool  # proved, whatever the pipes and the rounding
    expected_score: float | None  # the exact mean; None for a table that can crash
    counterexample: list[int] | None  # the gap tops of a shortest crashing course
    states: int  # that the search reached


def certify_player(
    make_player: MakePlayer, setup: Setup, report: Callable[[float], object]
) -> Certificate:
    """If only rounding could make it crash, it has neither a proof nor a counterexample."""
    from flappylab.exact.search import Search  # SciPy is slow to import

    if setup.game != GYM:
        raise FlappyError(
            "this policy has too many states to certify, as it sees several gaps of 142 heights at "
            "once. Tables can be certified, and any policy of the Gymnasium game"
        )
    chain = Search(setup).run(make_player, report)
    if tops := chain.shortest_crash():
        course = tops + tops[-1:] * 2 * PAIRS  # for the gaps out of sight, and the restart
        return Certificate(False, chain.expected_score(), course, chain.states)
    doubting = Search(setup, DOUBT).run(make_player, report)
    return Certificate(not doubting.shortest_crash(), chain.expected_score(), None, doubting.states)
