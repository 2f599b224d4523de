"""The DQN learner on pixels without a GPU, where sparse kernels run the network's costly trunk."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from flappylab.agents.learner import Learner, xla_function
from flappylab.agents.replay import Batches
from flappylab.agents.trunk import PARTS, WEIGHTS, Trunk
from flappylab.game.arena import Arrays
from flappylab.settings.neural import PixelDqn

TRUNK_WEIGHTS = 8  # a kernel and a bias for three convolutions and one dense layer
STATES_AT_ONCE = 64  # in play; XLA compiles the head anew for each size of batch


class PixelLearner:
    """`Learner` trains the head, and its gradient at the head's input trains the trunk."""

    def __init__(self, network: keras.Model, settings: PixelDqn, threads: int = 1) -> None:
        """The number of threads changes no result."""
        self.settings, self._network = settings, network
        self._weights = network.trainable_weights[:TRUNK_WEIGHTS]
        first_dense = next(own for own in network.layers if isinstance(own, keras.layers.Dense))
        self.head = Learner(keras.Model(first_dense.output, network.output), settings)
        shape = settings.history, first_dense.units
        self.trunk = Trunk(*shape, capacity=max(2 * settings.batch, STATES_AT_ONCE))
        self.trunk.write(WEIGHTS, [weight.numpy() for weight in self._weights])
        self.target = Trunk(*shape, settings.batch) if settings.target_sync else None
        if self.target:
            self.target.copy_weights_of(self.trunk)
        self._twin = Trunk(*shape, settings.batch) if threads > 1 else None
        if self._twin:
            self._twin.share_weights_of(self.trunk)
        self._helper = ThreadPoolExecutor(1)  # its thread starts only when it is first used
        self._head_q = xla_function(self.head.network.__call__)
        self._head_update = xla_function(self._update_head)

    @property
    def network(self) -> keras.Model:
        """With the weights as they are now."""
        for weight, flat in zip(self._weights, self.trunk.read(WEIGHTS), strict=True):
            weight.assign(flat.reshape(weight.shape))
        return self._network

    def q(self, states: NDArray[Any]) -> NDArray[Any]:
        batches = np.split(states, range(STATES_AT_ONCE, len(states), STATES_AT_ONCE))
        parts = map(self.trunk.forward, batches)
        return np.concatenate([self._head_q(part).numpy() for part in parts])

    def learn(self, batches: Batches, states: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """As `Learner.learn`."""
        totals = np.zeros(2, np.float32)
        for windows, *outcomes in zip(*batches, strict=True):
            hidden = self._forward(windows[:, 1:], windows[:, :-1])
            results = self._head_update(hidden, np.array(outcomes, np.float32)).numpy()
            self.trunk.learn(results[3:].reshape(len(windows), -1), results[2])
            if self.target and self.head.is_sync_due():
                self.target.copy_weights_of(self.trunk)
            totals += results[:2]
        return totals, self.q(states)

    def _forward(self, states: NDArray[Any], next_states: NDArray[Any]) -> NDArray[Any]:
        """The trunk's outputs for what the update needs, and then the target's, if there is one."""
        if self.target and not self.settings.double:
            parts = [self.trunk.forward(states)]
        elif self._twin:
            following = self._helper.submit(self._twin.forward, next_states)
            parts = [self.trunk.forward(states), following.result()]
        else:
            parts = [self.trunk.forward(states, next_states)]
        if self.target:
            parts.append(self.target.forward(next_states))
        return np.vstack(parts)

    def _update_head(self, hidden: tf.Tensor, outcomes: tf.Tensor) -> tf.Tensor:
        """Few tensors go in and out, because each costs as much as the head's arithmetic."""
        parts = tf.split(hidden, 3 if self.settings.double else 2)
        flaps, rewards, crashed = tf.unstack(outcomes)
        logged, below, rate = self.head.update(
            parts[0], parts[1], parts[-1], flaps > 0, rewards, crashed > 0
        )
        return tf.concat([logged, [rate], tf.reshape(below, [-1])], axis=0)

    def snapshot(self) -> Arrays:
        """Just as a `Learner` of the whole network has it."""
        head, arrays = list(self.head.snapshot().values()), []
        for trunk, part, rest in self._sections():
            flats = zip(self._weights, trunk.read(part), strict=True)
            arrays += [flat.reshape(weight.shape) for weight, flat in flats]
            arrays += [head.pop(0) for _ in range(rest)]
        return {str(index): array for index, array in enumerate(arrays)}

    def restore(self, snapshot: Arrays) -> None:
        arrays, head = [snapshot[str(index)] for index in range(len(snapshot))], []
        for trunk, part, rest in self._sections():
            trunk.write(part, [arrays.pop(0) for _ in self._weights])
            head += [arrays.pop(0) for _ in range(rest)]
        self.head.restore({str(index): array for index, array in enumerate(head)})

    def _sections(self) -> Iterator[tuple[Trunk, int, int]]:
        """Each part of a trunk in a snapshot, and how many of the head's variables follow it."""
        count = len(self.head.weights)
        for part in PARTS:
            yield self.trunk, part, count + (part == PARTS[-1])  # Adam's count of updates
        if self.target:
            yield self.target, WEIGHTS, count
