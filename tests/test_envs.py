"""What Gymnasium's users expect of an environment and of a vector of them."""

import copy
import pickle

import flappy_bird_gymnasium  # noqa: F401  (registers the package's environment)
import gymnasium
import numpy as np
import pygame
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

from flappylab.errors import FlappyError
from flappylab.game.envs.vector import FlappyVectorEnv
from flappylab.game.pilot import pilot_flaps

IDS = [f"flappylab/{name}-v0" for name in ("Classic", "Pixels", "Gym")]


@pytest.mark.parametrize("env_id", IDS)
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_a_copy_is_an_independent_game(env_id, duplicate, make):
    def play(env):
        steps = [env.step(np.zeros(env.action_space.shape, int)) for _ in range(20)]
        return [*steps, *(env.reset() for _ in range(150))]

    env = make(env_id)
    env.reset(seed=1)
    twin = duplicate(env)
    played = play(twin)
    assert not np.array_equal(played[0][0], played[9][0])
    assert data_equivalence(played, play(env), exact=True)


@pytest.mark.parametrize("env_id", IDS)
def test_a_picture_shows_the_game_from_the_first_reset(env_id):
    env = gymnasium.make(env_id, render_mode="rgb_array", bird_color="red", background=None)
    env.reset(seed=0)

    def bird_top():
        picture = env.render()
        assert (picture.shape, picture.dtype) == ((512, 288, 3), np.uint8)
        is_red = (picture[:400, :, 0] > 240) & (picture[:400, :, 1] < 80)
        return is_red.any(axis=1).argmax()

    for _ in range(2):
        assert 0 <= bird_top() - env.unwrapped.game["y"] < 24
        for _ in range(4):
            env.step(1)


def test_a_window_shows_each_step(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    env = gymnasium.make("flappylab/Gym-v0", render_mode="human")
    env.reset(seed=0)
    first = pygame.surfarray.array3d(pygame.display.get_surface())
    env.step(1)
    assert first.any()
    assert not np.array_equal(first, pygame.surfarray.array3d(pygame.display.get_surface()))
    env.close()
    assert not pygame.display.get_init()


@pytest.mark.parametrize("env_id", IDS)
def test_a_crash_lasts_until_the_reset_and_earns_the_given_reward(env_id):
    env = gymnasium.make(env_id, rewards={"crash": -7}, render_mode=None)
    env.reset(seed=0)
    while not (last := env.step(0))[2]:
        pass
    assert last[1] == -7
    for _ in range(3):
        assert data_equivalence(env.step(1), (last[0], 0.0, True, False, last[4]))
    env.reset()
    assert not env.step(0)[2]


@pytest.mark.parametrize(
    "options",
    [
        {"screen_size": (400, 600)},
        {"audio_on": True},
        {"debug": True},
        {"bird_color": "green"},
        {"score_limit": "5"},
        {"rewards": {"death": -1}},
        {"use_lidr": False},
    ],
    ids=lambda options: next(iter(options)),
)
def test_an_option_that_cannot_be_honoured_is_refused_by_name(options):
    with pytest.raises(FlappyError, match=f"^{next(iter(options))}: "):
        gymnasium.make("flappylab/Gym-v0", **options)


def test_bad_actions_and_a_missing_reset_are_refused():
    for env, actions in (
        (gymnasium.make(IDS[0]), [2, 0.5]),
        (gymnasium.make_vec(IDS[0], 2), [[0, 2], [0], [0.5, 0], [-1, 0]]),
    ):
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step(env.action_space.sample())
        env.reset()
        for action in actions:
            with pytest.raises(FlappyError, match="0 or 1"):
                env.step(action)


def assert_play_alike(ours, theirs, steps):
    assert isinstance(ours, FlappyVectorEnv)
    assert data_equivalence(ours.reset(seed=5), theirs.reset(seed=5), exact=True)
    rng, ends = np.random.default_rng(0), np.zeros(2)
    for step in range(steps):
        flaps = pilot_flaps(ours._batch.games, 100) ^ (rng.random(3) < [0, 0.03, 0.5])
        results = ours.step(flaps.astype(int))
        assert data_equivalence(results, theirs.step(flaps.astype(int)), exact=True)
        ended = results[2] | results[3]
        ends += results[2].sum(), results[3].sum()
        if step == 9 or (ours.autoreset_mode is AutoresetMode.DISABLED and ended.any()):
            mask, seeds = ended | [False, step == 9, False], [None, 8 if step == 9 else None, None]
            np.testing.assert_equal(
                *(env.reset(seed=seeds, options={"reset_mask": mask}) for env in (ours, theirs))
            )
    assert ends.all()


@pytest.mark.parametrize("env_id", IDS)
@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_vector_equals_a_sync_vector(env_id, mode):
    ours = gymnasium.make_vec(env_id, 3, score_limit=2, autoreset_mode=mode)
    theirs = gymnasium.make_vec(env_id, 3, "sync", {"autoreset_mode": mode}, score_limit=2)
    assert (ours.observation_space, ours.action_space) == (
        theirs.observation_space,
        theirs.action_space,
    )
    assert_play_alike(ours, theirs, 400)


@pytest.mark.parametrize(("lidar", "steps"), [(False, 6000), (True, 150)])
def test_the_vector_equals_the_packages(lidar, steps):
    """With the features, each game outlasts the gaps that were drawn ahead."""
    envs = (
        gymnasium.make_vec(i, 3, use_lidar=lidar, score_limit=2) for i in (IDS[2], "FlappyBird-v0")
    )
    assert_play_alike(*envs, steps)
