"""A stored DQN as a policy, with no TensorFlow."""

from itertools import pairwise

import numpy as np

from flappylab.agents.dqn.convolutions import kernel_shapes
from flappylab.agents.dqn.settings import Dqn, GymDqn, PixelDqn
from flappylab.agents.neural.dense import Dense, DenseStack, Floats
from flappylab.agents.neural.policy import NetworkPolicy
from flappylab.agents.neural.weights_file import WeightsFile


def read_pixel_policy(settings: PixelDqn, data: bytes, threads: int) -> NetworkPolicy:
    from flappylab.agents.dqn.sparse.network import SparseNetwork

    file = WeightsFile(data)
    shapes = kernel_shapes(settings.history)
    layers = [file.next_layer("conv2d", shape, shape[-1:]) for shape in shapes]
    weights = [array for layer in layers + _dense_layers(file, settings) for array in layer]
    return NetworkPolicy(SparseNetwork(weights, settings, threads).q, settings)


def read_gym_policy(settings: GymDqn, data: bytes) -> NetworkPolicy:
    *layers, output = _dense_layers(WeightsFile(data), settings)
    if settings.dueling:  # the value plus the centred advantages is one linear layer
        pairs = zip(layers.pop(), output, strict=True)
        output = [value + q - q.mean(axis=-1, keepdims=True) for value, q in pairs]
    # The network has time as its last axis, and a state has it as its first.
    first = layers[0][0].reshape(-1, settings.history, settings.hidden[0])
    layers[0][0] = np.vstack(list(first.swapaxes(0, 1)))
    hidden = [Dense(kernel, bias) for kernel, bias in layers]
    return NetworkPolicy(DenseStack([*hidden, Dense(output[0], output[1], relu=False)]), settings)


def _dense_layers(file: WeightsFile, settings: Dqn) -> list[list[Floats]]:
    """A dueling network's value comes before its advantages."""
    shapes = list(pairwise([settings.dense_inputs, *settings.hidden]))
    shapes += [(settings.hidden[-1], width) for width in ((1, 2) if settings.dueling else (2,))]
    return [file.next_layer("dense", shape, shape[1:]) for shape in shapes]
