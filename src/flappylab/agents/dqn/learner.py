"""The DQN update, for any network."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import keras
import tensorflow as tf
from numpy.typing import NDArray

from flappylab.agents.neural.adam import Adam
from flappylab.agents.networks import dqn_input, q_function
from flappylab.agents.policy import QFunction
from flappylab.agents.dqn.replay import Batches
from flappylab.game.arena import Arrays
from flappylab.settings.neural import Dqn, Neural


def xla_function(function: Callable[..., Any]) -> Callable[..., Any]:
    """Take arrays, and call the compiled graph for their length directly, as dispatch is slow."""
    graph = tf.function(function, jit_compile=True, autograph=False)
    by_length: dict[int, Any] = {}

    def call(*arrays: NDArray[Any]) -> Any:
        inputs, length = [tf.constant(array) for array in arrays], len(arrays[0])
        if length not in by_length:
            by_length[length] = graph.get_concrete_function(*inputs)
        return by_length[length](*inputs)

    return call


class BaseLearner:
    """A network with its optimiser, whose variables a checkpoint can hold."""

    def __init__(self, network: keras.Model, settings: Neural) -> None:
        self.network, self.settings = network, settings
        self.weights = [weight.value for weight in network.trainable_weights]
        self.adam = Adam(self.weights)
        self.variables = [*self.weights, *self.adam.variables]

    @cached_property
    def q(self) -> QFunction:
        return q_function(self.network, self.settings)

    def snapshot(self) -> Arrays:
        return {str(index): variable.numpy() for index, variable in enumerate(self.variables)}

    def restore(self, snapshot: Arrays) -> None:
        for index, variable in enumerate(self.variables):
            variable.assign(snapshot[str(index)])


class Learner(BaseLearner):
    settings: Dqn

    def __init__(self, network: keras.Model, settings: Dqn) -> None:
        super().__init__(network, settings)
        self.target = network
        if settings.target_sync:
            self.target = keras.models.clone_model(network)
            self.target.set_weights(network.get_weights())
            self.variables += [weight.value for weight in self.target.trainable_weights]
        self._graph = xla_function(self._learn)

    def learn(self, batches: Batches, states: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Make one update a batch. Return the summed (loss, mean Q), and the new Q of `states`.

        It is all one call into TensorFlow, because with a small network the call is the cost.
        """
        totals, q = self._graph(*batches, states)
        return totals.numpy(), q.numpy()

    def _learn(self, *inputs: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        *batches, states = inputs

        def update(index: tf.Tensor, totals: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            windows, *outcomes = (part[index] for part in batches)
            now, following = dqn_input(windows[:, 1:]), dqn_input(windows[:, :-1])
            return index + 1, totals + self.update(now, following, following, *outcomes)[0]

        start, updates = (0, tf.zeros(2)), batches[0].shape[0]
        if updates == 1:
            _, totals = update(*start)
        else:
            _, totals = tf.while_loop(lambda index, _: index < updates, update, start)
        return totals, self.network(dqn_input(states))

    def update(
        self,
        states: tf.Tensor,
        next_states: tf.Tensor,
        next_states_for_target: tf.Tensor,
        flaps: tf.Tensor,
        rewards: tf.Tensor,
        crashed: tf.Tensor,
    ) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        """Return (loss, mean Q), and what layers below need: their gradient and Adam's rate."""
        next_q = self.target(next_states_for_target)
        ranking = self.network(next_states) if self.settings.double else next_q
        next_value = tf.where(ranking[:, 1] > ranking[:, 0], next_q[:, 1], next_q[:, 0])
        targets = rewards + tf.where(crashed, 0.0, self.settings.discount * next_value)
        with tf.GradientTape() as tape:
            tape.watch(states)
            q = self.network(states)
            errors = tf.where(flaps, q[:, 1], q[:, 0]) - targets
            # The mean is over both outputs, and the action not taken has no error.
            loss = tf.reduce_mean(errors * errors) / 2
        *gradients, below = tape.gradient(loss, [*self.weights, states])
        rate = self.adam.apply(gradients, self.settings.learning_rate)
        if self.settings.target_sync:
            tf.cond(self.is_sync_due(), self._sync, lambda: None)
        return tf.stack([loss, tf.reduce_mean(tf.reduce_max(q, axis=1))]), below, rate

    def is_sync_due(self) -> tf.Tensor:
        return self.adam.updates % self.settings.target_sync == 0

    def _sync(self) -> None:
        for target, weight in zip(self.target.trainable_weights, self.weights, strict=True):
            target.assign(weight)
