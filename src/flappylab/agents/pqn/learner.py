"""PQN's update: cross-entropy between the network's odds and the returns."""

import keras
import tensorflow as tf

from flappylab.agents.neural.learner import BaseLearner, graph_of
from flappylab.agents.pqn.settings import Pqn


class RiskLearner(BaseLearner):
    def __init__(self, network: keras.Model, settings: Pqn) -> None:
        super().__init__(network, settings)
        self.learn = graph_of(self._learn)

    def _learn(
        self, states: tf.Tensor, flaps: tf.Tensor, returns: tf.Tensor, rate: tf.Tensor
    ) -> tf.Tensor:
        """One update for each minibatch on the first axis. Return the summed (loss, mean Q)."""

        def update(index: tf.Tensor, totals: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            with tf.GradientTape() as tape:
                odds = self.network(states[index])
                taken = tf.where(flaps[index], odds[:, 1], odds[:, 0])
                errors = tf.nn.sigmoid_cross_entropy_with_logits(returns[index], -taken)
                loss = tf.reduce_mean(errors)
            self.adam.apply(tape.gradient(loss, self.weights), rate)
            return index + 1, totals + tf.stack([loss, tf.reduce_mean(tf.reduce_max(odds, 1))])

        return tf.while_loop(lambda index, _: index < states.shape[0], update, (0, tf.zeros(2)))[1]
