"""The same work, done by other programs."""

import os
import random
from collections import deque

import gymnasium
import numpy as np

from benchmarks.timing import Work, settings_of, threads


def package(lidar: bool) -> gymnasium.Env:
    from flappy_bird_gymnasium import FlappyBirdEnv

    return FlappyBirdEnv(use_lidar=lidar)


def baselines3_gym(name: str) -> Work:
    """On the real package, with as many games side by side as make one update a call."""
    settings = settings_of(name)

    def make_env() -> gymnasium.Env:
        env = package(settings.observation == "lidar")
        if settings.ray_step:
            space = gymnasium.spaces.Box(0, 2, settings.encoding.shape)
            env = gymnasium.wrappers.TransformObservation(
                env, lambda rays: rays[:: settings.ray_step], space
            )
            env = gymnasium.wrappers.FrameStackObservation(env, settings.history)
        return env

    return _baselines3(settings, make_env, settings.update_every, 1600, "MlpPolicy", {})


def sbx_gym(name: str, on_our_game: bool) -> Work:
    """With our number of games, and all of a round's updates in one compiled call."""
    import sbx
    from stable_baselines3.common.vec_env import DummyVecEnv

    from examples.ppo import Baselines3Env

    settings = settings_of(name)
    if on_our_game:
        options = {"use_lidar": False, "autoreset_mode": "SameStep"}
        env = Baselines3Env(gymnasium.make_vec("flappylab/Gym-v0", settings.games, **options))
    else:
        env = DummyVecEnv([lambda: package(False)] * settings.games)
    model = sbx.DQN(
        "MlpPolicy",
        env,
        settings.learning_rate,
        buffer_size=settings.replay,
        learning_starts=settings.batch,
        batch_size=settings.batch,
        train_freq=1,
        gradient_steps=settings.games // settings.update_every,
        exploration_initial_eps=0.05,
        policy_kwargs={"net_arch": settings.hidden},
    )
    return _learning(model, 10 * settings.games)


def baselines3_pixels() -> Work:
    """On our fast frames, so that only the learners differ."""
    from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
    from torch import nn

    class Convolutions(BaseFeaturesExtractor):
        def __init__(self, space: gymnasium.Space) -> None:
            super().__init__(space, 6400)
            shapes = ((4, 32, 8, 4, 2), (32, 64, 4, 2, 1), (64, 64, 3, 1, 1))
            stack = [layer for shape in shapes for layer in (nn.Conv2d(*shape), nn.ReLU())]
            self.layers = nn.Sequential(*stack, nn.Flatten())

        def forward(self, frames):
            return self.layers(frames)

    def make_env() -> gymnasium.Env:
        env = gymnasium.wrappers.TransformObservation(
            gymnasium.make("flappylab/Pixels-v0"),
            lambda frame: np.uint8(frame * 255),
            gymnasium.spaces.Box(0, 255, (80, 80), np.uint8),
        )
        return gymnasium.wrappers.FrameStackObservation(env, 4)

    extractor = {"features_extractor_class": Convolutions}
    return _baselines3(settings_of("dqn"), make_env, 1, 20, "CnnPolicy", extractor)


def _baselines3(settings, make_env, games: int, steps: int, policy: str, options: dict) -> Work:
    import torch
    from stable_baselines3 import DQN
    from stable_baselines3.common.vec_env import DummyVecEnv

    torch.set_num_threads(threads())
    torch.set_flush_denormal(True)  # as TensorFlow does
    model = DQN(
        policy,
        DummyVecEnv([make_env] * games),
        settings.learning_rate,
        buffer_size=5000,
        learning_starts=settings.batch,
        batch_size=settings.batch,
        train_freq=1,
        exploration_initial_eps=0.05,
        policy_kwargs={"net_arch": settings.hidden} | options,
        device="cpu",
    )
    return _learning(model, steps)


def _learning(model, steps: int) -> Work:
    def learn() -> float:
        model.learn(steps, reset_num_timesteps=False)
        return steps

    return learn


def article_frames(anti_aliasing: bool) -> Work:
    from flappylab.game.pilot import scene
    from flappylab.game.screen import pixel_screen, preprocessing_steps

    moment = scene()
    return lambda: bool(preprocessing_steps(pixel_screen(*moment), anti_aliasing))


def article_loop() -> Work:
    """A step as the article prints it: `predict` three times, then `train_on_batch`."""
    os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
    import keras

    from flappylab.agents.dqn.convolutions import CONVOLUTIONS
    from flappylab.agents.dqn.network import q_network

    model, draw_frame = q_network(settings_of("dqn"), 0, CONVOLUTIONS), article_frames(False)
    model.compile(keras.optimizers.Adam(1e-4), "mse")
    state = np.random.default_rng(0).random((1, 80, 80, 4))
    replay = deque([state] * 100)

    def step() -> float:
        model.predict(state, verbose=0)
        draw_frame()
        states, next_states = (np.concatenate(random.sample(replay, 32)) for _ in range(2))
        targets = model.predict(states, verbose=0)
        targets[:, 0] = 0.99 * model.predict(next_states, verbose=0).max(axis=1)
        model.train_on_batch(states, targets)
        return 1

    return step


def matrix_multiply() -> Work:
    """In floating-point operations."""
    matrix = np.ones((2048, 2048), np.float32)
    return lambda: 2 * 2048 * (matrix @ matrix).size
