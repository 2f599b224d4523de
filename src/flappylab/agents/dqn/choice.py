"""Which of the two learners trains the pixel network."""

from functools import cache

import numpy as np
import tensorflow as tf

from flappylab.agents.dqn.convolutions import CONVOLUTIONS
from flappylab.agents.dqn.learner import Learner
from flappylab.agents.dqn.network import q_network
from flappylab.agents.dqn.replay import Batches
from flappylab.agents.dqn.settings import PixelDqn
from flappylab.agents.dqn.sparse.learner import SparseLearner
from flappylab.errors import FlappyError

DISAGREEMENT = "the sparse kernels no longer make the update of agents/dqn/learner.py"


def pixel_learner(settings: PixelDqn, seed: int, threads: int) -> Learner | SparseLearner:
    """A change to `Learner` or to the network is never left out: the kernels then step aside."""
    network = q_network(settings, seed, CONVOLUTIONS)
    has_gpu = bool(tf.config.list_physical_devices("GPU"))
    if settings.learner == "tensorflow" or (settings.learner == "auto" and has_gpu):
        return Learner(network, settings)
    if learners_agree(settings):
        return SparseLearner(network, settings, threads)
    if settings.learner == "sparse":
        raise FlappyError(f"learner: {DISAGREEMENT}; change both, or set learner: tensorflow")
    learner = Learner(network, settings)
    learner.device += f", because {DISAGREEMENT}"
    return learner


def learners_agree(settings: PixelDqn) -> bool:
    small = settings.changed(
        hidden=[16] * len(settings.hidden), batch=6, target_sync=settings.target_sync and 2
    )
    return _agree(small.model_dump_json())


@cache
def _agree(small: str) -> bool:
    """On three updates, with rewards of the game's size and ones large enough to be clipped."""
    settings, random = PixelDqn.model_validate_json(small), np.random.RandomState(0)
    plain = Learner(q_network(settings, 0, CONVOLUTIONS), settings)
    first = plain.snapshot()
    rewards = np.array([[1, 0, -1, 0.1, 100, -100]], np.float32)
    try:
        sparse = SparseLearner(q_network(settings, 0, CONVOLUTIONS), settings)
        for _ in range(3):
            windows = random.randint(0, 256, (1, 6, settings.history + 1, 80, 80), dtype=np.uint8)
            batches = Batches(windows, random.rand(1, 6) < 0.5, rewards, rewards < 0)
            sparse.learn(batches, windows[0, :1, 1:])
            plain.update(*(tf.constant(part[0]) for part in batches))
        ours, theirs = sparse.snapshot(), plain.snapshot()
        return all(
            np.linalg.norm(ours[name] - array) <= 0.02 * np.linalg.norm(array - first[name])
            for name, array in theirs.items()
        )
    except ValueError, KeyError:  # the network has other layers
        return False
