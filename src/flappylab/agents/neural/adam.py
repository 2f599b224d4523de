"""Keras's Adam, for learners that XLA compiles whole."""

import tensorflow as tf

from flappylab.agents.neural.adam_constants import BETA_1, BETA_2, EPSILON


class Adam:
    def __init__(self, weights: list[tf.Variable]) -> None:
        self.weights = weights
        self.means = [tf.Variable(tf.zeros_like(weight)) for weight in weights]
        self.squares = [tf.Variable(tf.zeros_like(weight)) for weight in weights]
        self.updates = tf.Variable(0, dtype=tf.int64)

    @property
    def variables(self) -> list[tf.Variable]:
        return [*self.means, *self.squares, self.updates]

    def apply(self, gradients: list[tf.Tensor], learning_rate: float | tf.Tensor) -> tf.Tensor:
        """Return the rate of this step, which corrects the averages' bias."""
        count = tf.cast(self.updates.assign_add(1), tf.float32)
        rate = learning_rate * tf.sqrt(1 - BETA_2**count) / (1 - BETA_1**count)
        for parts in zip(self.weights, self.means, self.squares, gradients, strict=True):
            _update(*parts, rate)
        return rate


def _update(
    weight: tf.Variable,
    mean: tf.Variable,
    square: tf.Variable,
    gradient: tf.Tensor,
    rate: tf.Tensor,
) -> None:
    mean.assign_add((gradient - mean) * (1 - BETA_1))
    square.assign_add((gradient * gradient - square) * (1 - BETA_2))
    weight.assign_sub(rate * mean / (tf.sqrt(square) + EPSILON))
