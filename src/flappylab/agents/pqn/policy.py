"""A stored PQN network as a policy, with no TensorFlow."""

from itertools import pairwise

import numpy as np

from flappylab.agents.neural.dense import Dense, DenseStack, Floats
from flappylab.agents.neural.policy import NetworkPolicy
from flappylab.agents.neural.weights_file import WeightsFile
from flappylab.agents.pqn.settings import BANDS, Pqn


def read_policy(settings: Pqn, data: bytes) -> NetworkPolicy:
    file = WeightsFile(data)

    def normalised(inputs: int, width: int) -> Dense:
        (kernel,) = file.next_layer("dense", (inputs, width))
        gain, bias = file.next_layer("layer_normalization", (width,), (width,))
        return Dense(kernel, bias, gain)

    convolutions, size = [], settings.encoding.picks.size
    for count, width in BANDS if settings.observation == "pixels" else ():
        convolutions.append(DenseStack([normalised(size // count, width)]))
        size = count * width
    widths = [settings.history * (size + 1), *settings.hidden]
    hidden = [normalised(*shape) for shape in pairwise(widths)]
    kernel, bias = file.next_layer("dense", (widths[-1], 2), (2,))
    stack = DenseStack([*hidden, Dense(kernel, bias, relu=False)])

    def pixel_odds(states: Floats) -> Floats:
        bands = np.ascontiguousarray(states[:, :, :-1])
        for convolution in convolutions:
            bands = convolution(bands)
        return stack(np.hstack([bands.reshape(len(states), -1), states[:, :, -1]]))

    return NetworkPolicy(pixel_odds if convolutions else stack, settings)
