"""What every agent in training offers. Logging, checks and validation watch it from outside."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from flappylab.agents.policy import Policy
from flappylab.files import Files
from flappylab.game.episodes import Episodes
from flappylab.state import Stateful


class Round(NamedTuple):
    """What happened in a short piece of training."""

    episodes: Episodes  # those that ended
    updates: int = 0  # of a network
    loss: float = 0  # summed over the updates
    mean_q: float = 0  # likewise
    epsilon: float = 0


class Agent(Protocol):
    steps: int  # so far, over all its games

    @property
    def progress(self) -> float:
        """The share of its training that is done; 1 or more ends it."""

    @property
    def policy(self) -> Policy:
        """As it stands now."""

    @property
    def device(self) -> str | None:
        """Where it learns, if there is a choice."""

    @property
    def parts(self) -> Mapping[str, Stateful]:
        """What a checkpoint holds, if it writes any. The part named "learner" has the weights."""

    def play_round(self) -> Round:
        """It should return several times a second, so that Ctrl-C and the progress bar work."""

    def files(self) -> Files:
        """Its policy, and any log of its own."""
