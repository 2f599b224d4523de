"""The DQN update, in TensorFlow."""

from typing import Any

import keras
import tensorflow as tf
from numpy.typing import NDArray

from flappylab.agents.dqn.network import network_input
from flappylab.agents.dqn.replay import Batches
from flappylab.agents.dqn.settings import Dqn
from flappylab.agents.dqn.targets import td_errors
from flappylab.agents.neural.learner import BaseLearner, named, xla_function


class Learner(BaseLearner):
    settings: Dqn

    def __init__(self, network: keras.Model, settings: Dqn) -> None:
        super().__init__(network, settings, settings.as_pytorch)
        self.target_network = network
        if settings.target_sync:
            self.target_network = keras.models.clone_model(network)
            self.target_network.set_weights(network.get_weights())
            targets = [weight.value for weight in self.target_network.trainable_weights]
            self.variables |= named("target", network, targets)
        self._graph = xla_function(self._learn)

    def values(self, states: tf.Tensor) -> tf.Tensor:
        return self.network(network_input(states))

    def learn(self, batches: Batches, states: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Make one update a batch. Return the summed (loss, mean Q), and the new Q of `states`.

        It is all one call into TensorFlow, because with a small network the call is the cost.
        """
        totals, q = self._graph(*batches, states)
        return totals.numpy(), q.numpy()

    def _learn(self, *inputs: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        *batches, states = inputs

        def update(index: tf.Tensor, totals: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            return index + 1, totals + self.update(*(part[index] for part in batches))

        start, updates = (0, tf.zeros(2)), batches[0].shape[0]
        if updates == 1:
            _, totals = update(*start)
        else:
            _, totals = tf.while_loop(lambda index, _: index < updates, update, start)
        return totals, self.values(states)

    def update(
        self, windows: tf.Tensor, flaps: tf.Tensor, rewards: tf.Tensor, crashed: tf.Tensor
    ) -> tf.Tensor:
        """One step of Adam. Return the loss and the mean of the higher Q."""
        settings = self.settings
        states, next_states = network_input(windows[:, 1:]), network_input(windows[:, :-1])
        next_q = self.target_network(next_states)
        ranking = self.network(next_states) if settings.double else next_q
        with tf.GradientTape() as tape:
            q = self.network(states)
            errors = td_errors(tf, settings.discount, q, next_q, ranking, flaps, rewards, crashed)
            loss = tf.reduce_mean(errors * errors)
            if not settings.as_pytorch:
                loss /= 2  # the mean is over both outputs, and the action not taken has no error
        gradients = tape.gradient(loss, self.weights)
        self.adam.apply(gradients, settings.learning_rate)
        if settings.target_sync:
            tf.cond(self.adam.updates % settings.target_sync == 0, self._sync, lambda: None)
        return tf.stack([loss, tf.reduce_mean(tf.reduce_max(q, axis=1))])

    def _sync(self) -> None:
        for target, weight in zip(self.target_network.trainable_weights, self.weights, strict=True):
            target.assign(weight)
