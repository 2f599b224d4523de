"""One game as a Gymnasium environment."""

from typing import Any

import gymnasium
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete
from numpy.typing import NDArray

from flappylab.errors import FlappyError
from flappylab.game.envs.batch import Batch
from flappylab.game.envs.display import FRAMES_PER_SECOND, Display
from flappylab.game.envs.options import RENDER_MODES, EnvOptions, read_options
from flappylab.game.physics import Game

Seen = NDArray[Any]


class FlappyEnv(gymnasium.Env[Seen, int]):
    """A seeded reset starts afresh. An unseeded one goes on with the course and the wing cycle."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": FRAMES_PER_SECOND}

    def __init__(self, game: str | EnvOptions, **options: Any) -> None:
        """`game` is an environment's id, or options that are checked already."""
        self.options = read_options(game, options) if isinstance(game, str) else game
        self._batch, self._display = Batch(self.options, 1), Display()
        self._has_started = False
        self.render_mode = self.options.render_mode
        self.action_space = Discrete(2)  # type: ignore[assignment]
        self.observation_space = self._batch.observation_space

    @property
    def game(self) -> Game:
        return self._batch.games[0]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Seen, dict[str, Any]]:
        super().reset(seed=seed)
        if self.np_random is not self._batch.generators[0]:
            self._batch.reseed(0, self.np_random)
        self._batch.reset([0])
        self._has_started = True
        if self.render_mode == "human":
            self.render()
        return self._batch.observations[0].copy(), {"score": 0}

    def step(self, action: int) -> tuple[Seen, float, bool, bool, dict[str, Any]]:
        if not self._has_started:
            raise ResetNeeded("call reset() before step()")
        if action not in (0, 1):
            raise FlappyError(f"the action must be 0 or 1, not {action!r}")
        batch = self._batch
        batch.actions[0] = bool(action)
        batch.step()
        if self.render_mode == "human":
            self.render()
        return (
            batch.observations[0].copy(),
            batch.rewards.item(),
            batch.terminated.item(),
            batch.truncated.item(),
            {"score": batch.scores.item()},
        )

    def render(self) -> Any:
        if not self._has_started:
            raise ResetNeeded("call reset() before render()")
        return self._display.render(self._batch, 0)

    def close(self) -> None:
        self._display.close()
