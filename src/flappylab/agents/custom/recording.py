"""The `make_env` that a user's function gets. Its environments note each episode."""

from collections import deque
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv, VectorWrapper

from flappylab.agents.custom.settings import Custom
from flappylab.game.course import Course
from flappylab.game.episodes import Episodes, episodes_of
from flappylab.game.streams import Purpose, streams

Note = Callable[
    [int, int, bool], None
]  # takes an episode's score, its frames, and if it was capped


class EnvMaker:
    def __init__(self, settings: Custom, course: Course, seed: int) -> None:
        self._env_id, self._seed = settings.env, seed
        self._options = settings.env_options | {"gap_tops": course.tolist() or None}
        self._ended: deque[tuple[int, int, bool]] = deque()
        self._made, self._is_stopped = 0, False

    def __call__(self, num_envs: int | None = None, **options: Any) -> Any:
        """An environment, or a vector of them. The options add to `env_options`."""
        self._made += 1
        seed = int(streams(self._seed, Purpose.PIPES, self._made)[-1]) % 2**31
        options = self._options | options
        env: Recorded | RecordedVector
        if num_envs is None:
            env = Recorded(gymnasium.make(self._env_id, **options), self._note, seed)
        else:
            vector = gymnasium.make_vec(self._env_id, num_envs, **options)
            env = RecordedVector(vector, self._note, seed)
        env.action_space.seed(seed)
        return env

    def __reduce__(self) -> Any:
        raise TypeError("make_env works in this process only; for many games, call make_env(n)")

    def take_episodes(self) -> Episodes:
        ended = [self._ended.popleft() for _ in range(len(self._ended))]
        return episodes_of(*np.reshape(ended, (-1, 3)).T)

    def stop(self) -> None:
        """A thread cannot be killed, so the function is ended at its next episode."""
        self._is_stopped = True

    def _note(self, score: int, frames: int, capped: bool) -> None:
        if self._is_stopped:
            raise SystemExit("training was stopped")
        self._ended.append((score, frames, capped))


class Recorded(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Its first reset takes the given seed, unless the function gives one."""

    def __init__(self, env: gymnasium.Env[Any, Any], note: Note, seed: int) -> None:
        super().__init__(env)
        self._note, self._score, self._frames = note, 0, 0
        self._seed: int | None = seed

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        if self._frames > 1:  # it was stopped from outside
            self._note(self._score, self._frames, True)
        seed, self._seed, self._frames = self._seed if seed is None else seed, None, 1
        return self.env.reset(seed=seed, options=options)

    def step(self, action: Any) -> Any:
        result = _, _, terminated, truncated, info = self.env.step(action)
        if self._frames:
            self._score, self._frames = info["score"], self._frames + 1
            if terminated or truncated:
                self._note(self._score, self._frames, not terminated)
                self._frames = 0
        return result


class RecordedVector(VectorWrapper):
    def __init__(self, env: VectorEnv[Any, Any, Any], note: Note, seed: int) -> None:
        super().__init__(env)
        self._note, self._frames = note, np.ones(env.num_envs, np.int64)
        self._seed: int | None = seed
        self._mode = env.metadata["autoreset_mode"]

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> Any:
        seed, self._seed = self._seed if seed is None else seed, None
        observations, info = self.env.reset(seed=seed, options=options)
        self._frames[info["_score"]] = 1
        return observations, info

    def step(self, actions: Any) -> Any:
        result = _, _, terminated, truncated, info = self.env.step(actions)
        self._frames += 1
        for game in np.flatnonzero(terminated | truncated):
            score = info.get("final_info", info)["score"][game]
            self._note(score, self._frames[game], not terminated[game])
            self._frames[game] = self._mode is not AutoresetMode.NEXT_STEP
        return result
