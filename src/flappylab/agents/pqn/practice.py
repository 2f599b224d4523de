"""Practice on counterexamples: the search finds where a policy can crash, and games start there.

The search supplies situations only, never an action or a value.
"""

from typing import cast

import numpy as np

from flappylab.agents.neural.memory import Memory
from flappylab.agents.neural.policy import NetworkPolicy
from flappylab.errors import FlappyError
from flappylab.exact.search import DOUBT, Search
from flappylab.files import Files, csv_bytes
from flappylab.game.physics import Games
from flappylab.state import Arrays

ANCESTORS = 2  # a crash may be certain a pipe or two before it happens
ROOM = 4096  # situations


def present_of(games: Games, memory: Memory) -> Arrays:
    """All that sets a game and its agent at a moment, with the game as the first axis."""
    return {"games": games, "states": memory.states, "since_flap": memory.since_flap}


class Practice:
    def __init__(self) -> None:
        self.situations: Arrays = {}  # a game and the agent's memory in each row
        self.log: list[list[int]] = []

    @property
    def is_proved(self) -> bool:
        return bool(self.log) and not self.log[-1][-1]

    def search(self, policy: NetworkPolicy, steps: int) -> None:
        search = Search(policy.make_player, policy.setup)
        try:
            chain = search.run(DOUBT)
        except FlappyError:  # too many states; it trains on, and may have fewer later
            return
        crashes, ways_in = chain.crashes, chain.ways_in()
        self.log.append([steps, chain.states, len(crashes)])
        # Each state counts once, however many of the next gaps make it crash.
        crashes = crashes[np.unique(crashes["source"], return_index=True)[1]]
        edges = [crashes[:: len(crashes) // ROOM + 1]]
        for _ in range(ANCESTORS):
            edges.append(ways_in[edges[-1]["source"]])
        flocks = search.starts_of(np.concatenate(edges))
        if parts := [present_of(games, cast(Memory, player)) for games, player, _ in flocks]:
            self._add({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})

    def _add(self, found: Arrays) -> None:
        """Earlier situations keep half of the room, or mended crashes would come back."""
        rows = np.arange(ROOM // 2) * len(found["games"]) // (ROOM // 2)
        self.situations = {
            name: np.concatenate([self.situations.get(name, new[rows.repeat(2)])[::2], new[rows]])
            for name, new in found.items()
        }

    def files(self) -> Files:
        return {"practice.csv": csv_bytes([("step", "states", "counterexamples"), *self.log])}

    def snapshot(self) -> Arrays:
        return self.situations | {"log": np.array(self.log, np.int64)}

    def restore(self, snapshot: Arrays) -> None:
        self.situations = dict(snapshot)
        self.log = self.situations.pop("log").tolist()
