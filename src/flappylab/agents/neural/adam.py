"""Keras's Adam, for learners that XLA compiles whole."""

import tensorflow as tf

from flappylab.agents.neural.adam_constants import BETA_1, BETA_2, EPSILON, PYTORCH_EPSILON


class Adam:
    def __init__(self, weights: list[tf.Variable], as_pytorch: bool = False) -> None:
        self.weights, self.as_pytorch = weights, as_pytorch
        self.means = [tf.Variable(tf.zeros_like(weight)) for weight in weights]
        self.squares = [tf.Variable(tf.zeros_like(weight)) for weight in weights]
        self.updates = tf.Variable(0, dtype=tf.int64)

    def apply(self, gradients: list[tf.Tensor], learning_rate: float | tf.Tensor) -> None:
        count = tf.cast(self.updates.assign_add(1), tf.float32)
        square_bias = tf.sqrt(1 - BETA_2**count)
        rate = learning_rate * square_bias / (1 - BETA_1**count)
        # PyTorch adds its ε after it has corrected the squares' bias, and Keras before.
        epsilon = PYTORCH_EPSILON * square_bias if self.as_pytorch else EPSILON
        arrays = zip(self.weights, self.means, self.squares, gradients, strict=True)
        for weight, mean, square, gradient in arrays:
            mean.assign_add((gradient - mean) * (1 - BETA_1))
            square.assign_add((gradient * gradient - square) * (1 - BETA_2))
            weight.assign_sub(rate * mean / (tf.sqrt(square) + epsilon))
