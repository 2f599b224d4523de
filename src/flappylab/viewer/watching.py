"""A policy in a window or a GIF."""

import base64
from dataclasses import dataclass
from pathlib import Path

from flappylab.agents.policy import Policy
from flappylab.errors import FlappyError
from flappylab.game.envs.options import EnvOptions
from flappylab.viewer.gif import record
from flappylab.viewer.match import Match
from flappylab.viewer.window import show

MOST_FRAMES = 3000


@dataclass(frozen=True)
class Watched:
    best_score: int
    gif: Path | None

    def _repr_html_(self) -> str | None:
        data = self.gif and base64.b64encode(self.gif.read_bytes()).decode()
        return f'<img src="data:image/gif;base64,{data}">' if data else None


def watch(
    policy: Policy | None,
    game: EnvOptions,
    name: str,
    gif: Path | None = None,
    frames: int = 1,
    seed: int | None = None,
) -> Watched:
    """Without a policy, a person plays."""
    if not 1 <= frames <= MOST_FRAMES:
        raise FlappyError(f"frames: must be from 1 to {MOST_FRAMES:,}")
    match = Match(game, policy, seed)
    if gif:
        record(match, gif, frames)
    else:
        show(match, f"flappylab: {name}")
    return Watched(match.best, gif)
