"""The update against plain Keras, and the training loop's bookkeeping."""

import keras
import numpy as np
import pytest
import tensorflow as tf
from conftest import played_states, session_of, settings_of
from keras import layers

from flappylab.agents.dqn import choice
from flappylab.agents.dqn.convolutions import CONVOLUTIONS
from flappylab.agents.dqn.learner import Learner
from flappylab.agents.dqn.network import q_network
from flappylab.agents.dqn.replay import Batches
from flappylab.agents.dqn.sparse.learner import SparseLearner
from flappylab.agents.exploration import epsilon_at
from flappylab.agents.families import family_of
from flappylab.agents.neural.adam import Adam
from flappylab.errors import FlappyError

SMALL = ("hidden=[16]", "batch=32", "games=1", "warm_up=40", "update_every=1", "discount=0.99")


def article_network():
    return keras.Sequential(
        [
            keras.Input((80, 80, 4)),
            layers.Conv2D(32, 8, 4, "same", activation="relu"),
            layers.Conv2D(64, 4, 2, "same", activation="relu"),
            layers.Conv2D(64, 3, 1, "same", activation="relu"),
            layers.Flatten(),
            layers.Dense(512, "relu"),
            layers.Dense(2),
        ]
    )


def random_batches(windows):
    rng, shape = np.random.default_rng(1), windows.shape[:2]
    rewards = rng.choice(np.float32([1, 0.1, -1]), shape)
    return Batches(windows, rng.random(shape) < 0.5, rewards, rewards < 0)


def keras_update(model, target, double, windows, flaps, rewards, crashed):
    """The article's recipe: predict, set the targets, train_on_batch."""
    next_states, states = np.moveaxis(windows[:, :-1], 1, -1), np.moveaxis(windows[:, 1:], 1, -1)
    rows = np.arange(len(flaps))
    best = (model if double else target).predict_on_batch(next_states).argmax(axis=1)
    targets = model.predict_on_batch(states)
    future = target.predict_on_batch(next_states)[rows, best]
    targets[rows, flaps.astype(int)] = rewards + 0.99 * future * ~crashed
    model.reset_metrics()
    return float(model.train_on_batch(states, targets))


def assert_moved_alike(first, ours, theirs):
    for start, our, their in zip(first, ours, theirs, strict=True):
        assert np.linalg.norm(our - their) <= 2e-3 * np.linalg.norm(their - start)


@pytest.mark.parametrize("kind", [SparseLearner, Learner], ids=["sparse kernels", "as on a GPU"])
def test_pixel_updates_equal_the_articles_recipe_in_plain_keras(kind):
    settings = settings_of("dqn")
    network, plain = q_network(settings, 0, CONVOLUTIONS), article_network()
    plain.set_weights(first := network.get_weights())
    plain.compile(keras.optimizers.Adam(1e-4), "mse")
    learner = kind(network, settings)
    noise = np.random.default_rng(0).integers(0, 256, (32, 5, 80, 80), np.uint8)
    frames = np.stack([noise, *played_states(64, 5).reshape(2, 32, 5, 80, 80)])
    for batch in zip(*random_batches(frames), strict=True):
        (loss, _), _ = learner.learn(Batches(*(part[None] for part in batch)), frames[0, :1, :4])
        expected = keras_update(plain, plain, False, np.float32(batch[0] / 255), *batch[1:])
        assert loss == pytest.approx(expected, rel=1e-4)
        assert_moved_alike(first, learner.network.get_weights(), plain.get_weights())


def test_either_pixel_learner_continues_the_others_checkpoint_with_every_option_on():
    options = ("target_sync=2", "double=true", "dueling=true", "hidden=[24, 8]", "history=2")
    settings = settings_of("dqn", *options, "batch=4")
    batches = random_batches(played_states(20, 3).reshape(5, 4, 3, 80, 80))
    states = played_states(70, 2)

    def fresh_learners():
        return (
            kind(q_network(settings, 0, CONVOLUTIONS), settings)
            for kind in (SparseLearner, Learner)
        )

    sparse, dense = fresh_learners()
    for _ in range(2):
        first = sparse.snapshot()
        results = [learner.learn(batches, states) for learner in (sparse, dense)]
        for ours, theirs in zip(*results, strict=True):
            assert ours == pytest.approx(theirs, rel=1e-3, abs=1e-5)
        ours, theirs = sparse.snapshot(), dense.snapshot()
        assert ours.keys() == theirs.keys()
        ours, first = ({key: arrays[key] for key in theirs} for arrays in (ours, first))
        assert_moved_alike(first.values(), ours.values(), theirs.values())
        sparse, dense = fresh_learners()
        sparse.restore(theirs)
        dense.restore(ours)
        assert all(np.array_equal(array, theirs[key]) for key, array in sparse.snapshot().items())


@pytest.mark.parametrize("threads", [2, 3, 8])
def test_more_threads_change_no_bit_of_the_sparse_learner(threads):
    settings, states = settings_of("dqn", "hidden=[8]", "batch=10"), played_states(1, 4)
    batches = random_batches(played_states(30, 5).reshape(3, 10, 5, 80, 80))
    one, many = (
        SparseLearner(q_network(settings, 0, CONVOLUTIONS), settings, n) for n in (1, threads)
    )
    np.testing.assert_equal(one.learn(batches, states), many.learn(batches, states))
    np.testing.assert_equal(one.snapshot(), many.snapshot())


def test_a_change_to_the_update_reaches_the_whole_pixel_network(monkeypatch):
    def learner(*changes):
        choice._agree.cache_clear()
        return choice.pixel_learner(settings_of("dqn", "hidden=[8]", *changes), 0, 1)

    assert type(learner()) is SparseLearner
    assert type(learner("learner=tensorflow")) is Learner
    apply = Adam.apply
    monkeypatch.setattr(
        Adam,
        "apply",
        lambda adam, found, rate: apply(adam, tf.clip_by_global_norm(found, 10)[0], rate),
    )
    assert "sparse kernels no longer make the update" in learner().device
    with pytest.raises(FlappyError, match="set learner: tensorflow"):
        learner("learner=sparse")
    choice._agree.cache_clear()


def test_the_tutorials_update_equals_pytorchs():
    torch = pytest.importorskip("torch")
    settings = settings_of("gym_tutorial")
    network = q_network(settings, seed=0)
    first = network.get_weights()
    for array, inputs in zip(first[:3], (12, 12, 512), strict=True):  # as nn.Linear begins
        assert 0.98 * inputs**-0.5 < np.abs(array).max() <= inputs**-0.5
    weights = [torch.tensor(array, requires_grad=True) for array in first]
    adam = torch.optim.Adam(weights, 1e-4)
    # With so small inputs, Adam's ε and the scale of the loss matter.
    batches = random_batches(np.random.default_rng(0).normal(0, 1e-5, (5, 32, 2, 12)).astype("f4"))

    def q(states):
        return torch.relu(states @ weights[0] + weights[1]) @ weights[2] + weights[3]

    for batch in zip(*batches, strict=True):
        windows, flaps, rewards, crashed = map(torch.tensor, batch)
        targets = rewards + 0.99 * q(windows[:, 0]).max(1)[0].detach() * ~crashed
        adam.zero_grad()
        torch.nn.functional.mse_loss(q(windows[:, 1])[range(32), flaps.long()], targets).backward()
        adam.step()
    Learner(network, settings).learn(batches, batches.windows[0, :, :1])
    assert_moved_alike(first, network.get_weights(), [array.detach().numpy() for array in weights])


@pytest.mark.parametrize(
    "experiment",
    [
        ("gym_dqn_lidar", "hidden=[70, 5]", "dueling=true"),
        ("gym_lidar_best", "games=16", "hidden=[130]"),
        ("dqn_best", "games=8", "history=2"),
        ("dqn", "hidden=[8, 3]", "dueling=true", "replay=100"),
    ],
    ids=lambda experiment: experiment[0],
)
def test_a_stored_policy_has_its_keras_networks_values(experiment):
    settings, rng = settings_of(*experiment), np.random.default_rng(0)
    agent = session_of(*experiment).agent
    state = agent.learner.snapshot()
    agent.learner.restore(
        {k: (a + rng.normal(0, 0.05, a.shape)).astype(a.dtype) for k, a in state.items()}
    )
    stored = family_of(settings).read_policy(settings, agent.files()["policy.keras"])
    states = rng.random((3, settings.history, *settings.encoding.shape))
    states = (states * 255).astype("u1") if experiment[0] == "dqn" else states.astype("f4")
    inputs = states / 255 if experiment[0] == "dqn" else states
    expected = agent.learner.network(
        inputs if "best" in experiment[0] else np.moveaxis(inputs, 1, -1)
    )
    assert stored.q(states) == pytest.approx(expected.numpy(), rel=1e-3, abs=1e-4)


@pytest.mark.parametrize("double", [False, True])
def test_many_updates_in_one_call_equal_plain_keras_with_a_target_network(double):
    settings = settings_of("gym_dqn", *SMALL, "target_sync=4", f"double={double}", "history=1",
                           "learning_rate=0.05")  # fmt: skip
    network = q_network(settings, seed=0)
    plain, target = keras.models.clone_model(network), keras.models.clone_model(network)
    for model in (plain, target):
        model.set_weights(first := network.get_weights())
    plain.compile(keras.optimizers.Adam(0.05), "mse")
    batches = random_batches(np.random.default_rng(0).normal(size=(10, 32, 2, 12)).astype("f4"))
    _, q = Learner(network, settings).learn(batches, states := batches.windows[0, :, :1])
    for count, batch in enumerate(zip(*batches, strict=True), 1):
        keras_update(plain, target, double, *batch)
        if count % 4 == 0:
            target.set_weights(plain.get_weights())
    assert_moved_alike(first, network.get_weights(), plain.get_weights())
    assert q == pytest.approx(plain.predict_on_batch(np.moveaxis(states, 1, -1)), abs=1e-3)


def test_dueling_q_is_the_value_plus_the_centred_advantage():
    network = q_network(settings_of("gym_dqn", *SMALL, "history=1", "dueling=true"), 0)
    biases = {1: [10.0], 2: [1.0, 4.0]}
    for layer in network.layers:
        if isinstance(layer, layers.Dense) and layer.units in biases:
            layer.set_weights([np.zeros((16, layer.units)), np.array(biases[layer.units])])
    assert network.predict_on_batch(np.ones((1, 12, 1))).tolist() == [[8.5, 11.5]]


def test_learning_starts_on_the_step_after_the_warm_up():
    agent = session_of("gym_dqn", *SMALL).agent
    rounds = [agent.play_round() for _ in range(43)]
    assert [played.updates for played in rounds] == [0] * 40 + [1] * 3
    assert rounds[40].epsilon == 1 > rounds[41].epsilon


def test_the_tutorials_clock_makes_one_update_and_one_decay_an_episode():
    agent = session_of("gym_dqn", *SMALL, "clock=episodes", "epsilon.decay=0.5").agent
    rounds = [agent.play_round() for _ in range(300)][40:]
    assert [played.updates for played in rounds] == [len(played.episodes) for played in rounds]
    ended = sum(played.updates for played in rounds[:-1])
    assert ended > 2
    assert rounds[-1].epsilon == 0.5**ended


def test_the_articles_epsilon_falls_linearly_and_is_still_high_where_it_stops():
    after_warm_up = [0, 150_000 - 3200, 3_000_000, 4_000_000]
    epsilons = epsilon_at(settings_of("dqn").epsilon, after_warm_up)
    assert epsilons == pytest.approx([0.1, 0.0951556, 0.001, 0.001])


def test_pixel_training_opens_with_one_step_whose_frame_fills_the_state():
    agent = session_of("dqn", "hidden=[8]", "replay=100").agent
    assert agent.arena.games["y"].tolist() == [190 - 8]
    (state,) = agent.replay.states()
    assert (state == np.rint(agent.arena.observe() * 255)).all()


def test_a_loss_that_is_not_finite_stops_training():
    session = session_of("gym_dqn", *SMALL)
    for _ in range(40):
        session.advance()
    session.agent.replay.rewards[:] = 1e30
    with pytest.raises(FlappyError, match="loss is not finite at step 41"):
        session.advance()


def test_weights_that_are_not_finite_reach_the_loss_through_the_sparse_kernels():
    session = session_of("dqn", *SMALL, "replay=100")
    for _ in range(40):
        session.advance()
    snapshot = session.snapshot()
    snapshot["learner"]["weights.0.kernel"][..., 0] = np.nan
    session.restore(snapshot)
    with pytest.raises(FlappyError, match="loss is not finite at step 41"):
        session.advance()
