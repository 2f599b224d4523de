"""Flappy Bird reinforcement learning, replicated. Importing this registers the environments."""

import os
import warnings
from typing import TYPE_CHECKING, Any

import gymnasium

if TYPE_CHECKING:
    from flappylab.api import certify, compare, evaluate, load_policy, load_run, train, watch

__all__ = ["certify", "compare", "evaluate", "load_policy", "load_run", "train", "watch"]
__version__ = "0.2.0"

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
# pip compiles pygame without AVX2. That costs nothing, as training does not draw with it.
warnings.filterwarnings("ignore", "Your system is avx2 capable but pygame", RuntimeWarning)

for _id in (f"flappylab/{name}-v0" for name in ("Classic", "Pixels", "Gym")):
    gymnasium.register(
        _id,
        entry_point="flappylab.game.envs.single:FlappyEnv",
        vector_entry_point="flappylab.game.envs.vector:FlappyVectorEnv",
        kwargs={"game": _id},
        # These two wrappers would take longer than a step. The environments check for themselves.
        order_enforce=False,
        disable_env_checker=True,
    )


def __getattr__(name: str) -> Any:
    """The functions are imported when first used, so that the environments start quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'flappylab' has no attribute {name!r}")
    from flappylab import api

    return getattr(api, name)
