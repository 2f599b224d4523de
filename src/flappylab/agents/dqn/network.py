"""The DQN's network. It maps a stack of the newest observations to two values."""

from collections.abc import Sequence

import keras
import tensorflow as tf
from keras import initializers, layers

from flappylab.agents.dqn.convolutions import Convolution
from flappylab.agents.dqn.settings import Dqn
from flappylab.agents.neural.learner import layer_seeds


def q_network(settings: Dqn, seed: int, convolutions: Sequence[Convolution] = ()) -> keras.Model:
    """Time is the last axis, as in the article."""
    seeds = layer_seeds(seed)

    def glorot() -> keras.Initializer:
        return initializers.GlorotUniform(next(seeds))  # Keras's default

    def dense(units: keras.KerasTensor, width: int, activation: str | None = None) -> tf.Tensor:
        if not settings.as_pytorch:
            return layers.Dense(width, activation, kernel_initializer=glorot())(units)
        bound = units.shape[-1] ** -0.5
        kernel, bias = (initializers.RandomUniform(-bound, bound, next(seeds)) for _ in range(2))
        return layers.Dense(width, activation, True, kernel, bias)(units)

    state = units = keras.Input((*settings.encoding.shape, settings.history))
    for filters, size, stride, _ in convolutions:
        units = layers.Conv2D(
            filters, size, stride, "same", activation="relu", kernel_initializer=glorot()
        )(units)
    units = layers.Flatten()(units)
    for width in settings.hidden:
        units = dense(units, width, "relu")
    q = dense(units, 2)
    if settings.dueling:
        q = dense(units, 1) + q - keras.ops.mean(q, axis=1, keepdims=True)
    return keras.Model(state, q)


def network_input(states: tf.Tensor) -> tf.Tensor:
    """From encoded [batch, time, ...] to float [batch, ..., time]."""
    stacked = tf.cast(tf.stack(tf.unstack(states, axis=1), axis=-1), tf.float32)
    return stacked / 255 if states.dtype == tf.uint8 else stacked
