"""Flappy Bird reinforcement learning, replicated. Importing this registers the environments."""

import os
from typing import TYPE_CHECKING

import gymnasium

if TYPE_CHECKING:
    from flappylab.agents.policy import Policy

__all__ = ["load_policy"]

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

for _name in ("Classic", "Pixels", "Gym"):
    gymnasium.register(f"flappylab/{_name}-v0", entry_point=f"flappylab.game.envs:{_name}Env")


def load_policy(seed_folder: str | os.PathLike[str]) -> "Policy":
    """A seed's trained policy. Of a run's folder, the one there that is nearest to the median."""
    from flappylab.runs.folder import open_seed  # Numba is slow to import
    from flappylab.runs.policy_file import read_policy

    return read_policy(open_seed(seed_folder))
