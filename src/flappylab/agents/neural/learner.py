"""What the learners in TensorFlow share."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import keras
import tensorflow as tf
from numpy.typing import NDArray

from flappylab.agents.neural.adam import Adam
from flappylab.agents.neural.policy import QFunction
from flappylab.agents.neural.settings import Neural
from flappylab.agents.neural.tensorflow_setup import start_xla
from flappylab.files import Files
from flappylab.game.streams import Purpose, streams
from flappylab.state import Arrays

ADAM_PART_NAMES = ("weights", "means", "squares")


class BaseLearner:
    """A network with its optimiser, whose variables a checkpoint can hold."""

    def __init__(self, network: keras.Model, settings: Neural, as_pytorch: bool = False) -> None:
        self.network, self.settings = network, settings
        self.weights = [weight.value for weight in network.trainable_weights]
        self.adam = Adam(self.weights, as_pytorch)
        self.variables: dict[str, tf.Variable] = {}
        parts = self.weights, self.adam.means, self.adam.squares
        for part, variables in zip(ADAM_PART_NAMES, parts, strict=True):
            self.variables |= named(part, network, variables)
        self.variables["updates"] = self.adam.updates
        self.device = "the CPU, with TensorFlow"
        for gpu in tf.config.list_physical_devices("GPU")[:1]:
            self.device = f"the GPU {tf.config.experimental.get_device_details(gpu)['device_name']}"

    @cached_property
    def q(self) -> QFunction:
        return self.q_function()

    def q_function(self, batch: int | None = None) -> QFunction:
        """The network's values for encoded states, in any batch size; faster if it is given."""
        encoding = self.settings.encoding
        values = graph_of(self.values, with_xla=bool(batch))
        spec = tf.TensorSpec((batch, self.settings.history, *encoding.shape), encoding.dtype)
        concrete = values.get_concrete_function(spec)
        return lambda states: concrete(tf.constant(states)).numpy()

    def values(self, states: tf.Tensor) -> tf.Tensor:
        return self.network(states)

    def snapshot(self) -> Arrays:
        return {name: variable.numpy() for name, variable in self.variables.items()}

    def restore(self, snapshot: Arrays) -> None:
        for name, variable in self.variables.items():
            variable.assign(snapshot[name])


def named(part: str, network: keras.Model, values: Sequence[Any]) -> dict[str, Any]:
    """A value for each of the network's arrays, under a name such as `means.2.kernel`."""
    layers = (layer for layer in network.layers if layer.weights)
    names = (
        f"{depth}.{array.name}" for depth, layer in enumerate(layers) for array in layer.weights
    )
    return {f"{part}.{name}": value for name, value in zip(names, values, strict=True)}


def layer_seeds(seed: int) -> Iterator[int]:
    """For initial weights."""
    return iter((streams(seed, Purpose.WEIGHTS, 32) % 2**31).tolist())


def policy_file(network: keras.Model) -> Files:
    with tempfile.TemporaryDirectory() as scratch:
        network.save(path := Path(scratch, "policy.keras"))
        return {path.name: path.read_bytes()}


def graph_of(function: Callable[..., Any], with_xla: bool = True) -> Any:
    if with_xla:
        start_xla()
    return tf.function(function, jit_compile=with_xla, autograph=False)


def xla_function(function: Callable[..., Any]) -> Callable[..., Any]:
    """Take arrays, and call the compiled graph for their length directly, as dispatch is slow."""
    by_length: dict[int, Any] = {}

    def call(*arrays: NDArray[Any]) -> Any:
        inputs, length = [tf.constant(array) for array in arrays], len(arrays[0])
        if length not in by_length:  # not sooner, so that a run on our kernels never starts XLA
            by_length[length] = graph_of(function).get_concrete_function(*inputs)
        return by_length[length](*inputs)

    return call
