"""PQN's network, for training. `policy.py` has the same for play."""

import keras
from keras import layers

from flappylab.agents.neural.learner import layer_seeds
from flappylab.agents.pqn.settings import BANDS, Pqn


def odds_network(settings: Pqn, seed: int) -> keras.Model:
    """It takes states just as they are stored."""
    glorot = map(keras.initializers.GlorotUniform, layer_seeds(seed))  # Keras's default

    def dense(units: keras.KerasTensor, width: int) -> keras.KerasTensor:
        units = layers.Dense(width, use_bias=False, kernel_initializer=next(glorot))(units)
        return layers.ReLU()(layers.LayerNormalization()(units))

    state = keras.Input((settings.history, *settings.encoding.shape))
    units = layers.Flatten()(state)
    if settings.observation == "pixels":
        # The convolutions' windows do not overlap, so each is one product.
        bands, size = state[:, :, :-1], settings.encoding.picks.size
        for count, width in BANDS:
            bands, size = dense(keras.ops.reshape(bands, (-1, size // count)), width), count * width
        seen = keras.ops.reshape(bands, (-1, settings.history * size))
        units = layers.Concatenate()([seen, state[:, :, -1]])
    for width in settings.hidden:
        units = dense(units, width)
    return keras.Model(state, layers.Dense(2, kernel_initializer=next(glorot))(units))
