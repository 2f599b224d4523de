"""The sparse kernels against TensorFlow's layers and gradients."""

import threading

import keras
import numpy as np
import pytest
import tensorflow as tf
from conftest import ROOT, played_states, settings_of

from flappylab import load_policy
from flappylab.agents.dqn.convolutions import CONVOLUTIONS
from flappylab.agents.dqn.network import q_network
from flappylab.agents.dqn.sparse.layer import MEANS, WEIGHTS
from flappylab.agents.dqn.sparse.trunk import Trunk
from flappylab.agents.neural import lanes


def trunks(history, units, capacity):
    """Keras's and ours. The biases are not zero, so that a black screen has outputs too."""
    network = q_network(
        settings_of("dqn", f"history={history}", f"hidden=[{units}]"), 0, CONVOLUTIONS
    )
    plain, rng = keras.Model(network.input, network.layers[-2].output), np.random.default_rng(0)
    plain.set_weights(
        [own if own.ndim > 1 else rng.normal(0, 0.1, own.shape) for own in plain.get_weights()]
    )
    ours = Trunk(history, units, capacity)
    ours.write(WEIGHTS, plain.get_weights())
    return plain, ours


def awkward_states(history):
    """Black, white, noise, and one pixel in each corner."""
    states = np.zeros((4, history, 80, 80), np.uint8)
    states[1] = 255
    states[2] = np.random.default_rng(0).integers(0, 256, states[2].shape)
    states[3, -1, ::79, ::79] = 255
    return states


@pytest.mark.parametrize(("history", "units", "played"), [(4, 512, 28), (1, 8, 1), (5, 70, 66)])
def test_outputs_and_gradients_equal_tensorflows(history, units, played):
    states = np.concatenate([played_states(played, history), awkward_states(history)])
    plain, ours = trunks(history, units, 2 * len(states))
    errors = np.random.default_rng(1).normal(size=(len(states), units)).astype(np.float32)
    with tf.GradientTape() as tape:
        outputs = plain(np.moveaxis(states, 1, -1).astype(np.float32) / 255)
    gradients = tape.gradient(outputs, plain.trainable_weights, tf.constant(errors))
    # Adam's mean takes a tenth of each gradient. Noise and a second round would show leftovers.
    for share in (0.1, 0.19):
        ours.forward(np.random.default_rng(2).integers(0, 256, states.shape, np.uint8))
        both = ours.forward(np.hstack([states, states[::-1]]), ages=(0, history))
        np.testing.assert_allclose(both, np.vstack([outputs, outputs[::-1]]), atol=1e-5)
        ours.learn(errors, rate=0.0)
        for mean, gradient in zip(ours.read(MEANS), gradients, strict=True):
            expected = share * gradient.numpy().ravel()
            assert np.linalg.norm(mean - expected) < 1e-3 * np.linalg.norm(expected)


def test_a_states_output_does_not_depend_on_the_rest_of_its_batch():
    _, ours = trunks(4, 8, capacity=12)
    states = played_states(12, 4)
    together = ours.forward(states)
    assert np.array_equal(together, np.vstack([ours.forward(one[None]) for one in states]))


def test_more_states_than_there_is_room_for_are_refused():
    with pytest.raises(ValueError, match="more than 2 states"):
        Trunk(4, 8, capacity=2).forward(played_states(3, 4))


def test_a_policy_that_is_given_one_core_starts_no_thread(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    policy, before = load_policy(ROOT / "results/runs/dqn"), set(threading.enumerate())
    policy.q(played_states(4, 4))
    assert set(threading.enumerate()) <= before


def test_lanes_obey_numbas_bounds_check():
    with pytest.raises(IndexError):
        lanes.clear(np.ones(lanes.LANES + 1, np.float32))
