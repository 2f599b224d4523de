"""Many games as one Gymnasium `VectorEnv`. It gives what a `SyncVectorEnv` of them would."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from flappylab.errors import FlappyError
from flappylab.game.envs.batch import Batch
from flappylab.game.envs.display import Display
from flappylab.game.envs.options import read_options
from flappylab.game.envs.single import FlappyEnv

MOST_ENVS = 65_536
Array = NDArray[Any]


class FlappyVectorEnv(VectorEnv[Array, Any, Array]):
    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        if num_envs not in range(1, MOST_ENVS + 1):
            raise FlappyError(f"num_envs: must be from 1 to {MOST_ENVS:,}")
        self.num_envs, self.autoreset_mode = num_envs, AutoresetMode(autoreset_mode)
        self.metadata = FlappyEnv.metadata | {"autoreset_mode": self.autoreset_mode}
        restarts = self.autoreset_mode is AutoresetMode.NEXT_STEP
        self._batch = Batch(read_options(game, options), num_envs, restarts)
        self._display, self._has_started = Display(), False
        self._everyone = np.ones(num_envs, np.bool_)
        self.render_mode = self._batch.options.render_mode
        self.single_action_space = Discrete(2)
        self.single_observation_space = self._batch.observation_space
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Array, dict[str, Any]]:
        """One seed gives the games that seed and those after it."""
        seeds = range(seed, seed + self.num_envs) if isinstance(seed, int) else seed
        chosen = np.array((options or {}).get("reset_mask", self._everyone), np.bool_)
        if chosen.shape != (self.num_envs,) or (seeds is not None and len(seeds) != len(chosen)):
            raise FlappyError(f"a list of seeds and a reset_mask need {self.num_envs} entries")
        for index in np.flatnonzero(chosen).tolist():
            if seeds is not None and seeds[index] is not None:
                self._batch.reseed(index, np_random(seeds[index])[0])
        self._batch.reset(np.flatnonzero(chosen))
        self._has_started = True
        return self._batch.observations.copy(), {
            "score": np.zeros(len(chosen), int),
            "_score": chosen,
        }

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        batch, given = self._batch, np.asarray(actions)
        if not self._has_started:
            raise ResetNeeded("call reset() before step()")
        if given.shape != batch.actions.shape or (given.dtype.kind == "f" and (given % 1).any()):
            raise FlappyError(f"there must be {self.num_envs} actions, each 0 or 1, not {given}")
        batch.actions[:] = given
        batch.step()
        results = batch.rewards.copy(), batch.terminated.copy(), batch.truncated.copy()
        info = self._restart_ended() if self.autoreset_mode is AutoresetMode.SAME_STEP else {}
        info["score"], info["_score"] = batch.scores.copy(), self._everyone.copy()
        if self.render_mode == "human":
            self._display.render(batch, 0)
        return batch.observations.copy(), *results, info

    def render(self) -> tuple[Any, ...]:
        """A window shows the first game only."""
        shown = range(1 if self.render_mode == "human" else self.num_envs)
        return tuple(self._display.render(self._batch, index) for index in shown)

    def close_extras(self, **_: Any) -> None:
        self._display.close()

    def _restart_ended(self) -> dict[str, Any]:
        batch = self._batch
        if not (ended := batch.terminated | batch.truncated).any():
            return {}
        final = np.full(self.num_envs, None, object)
        for index in np.flatnonzero(ended):
            final[index] = batch.observations[index].copy()
        scores = {"score": batch.scores * ended, "_score": ended.copy()}
        batch.reset(np.flatnonzero(ended))
        return {"final_obs": final, "_final_obs": ended, "final_info": scores, "_final_info": ended}
