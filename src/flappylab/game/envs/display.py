"""An environment's `render`, as Gymnasium defines its modes."""

import time

import gymnasium
import numpy as np
from numpy.typing import NDArray

from flappylab.game.envs.batch import Batch

FRAMES_PER_SECOND = 30


class Display:
    """pygame is imported only by an environment that draws."""

    def __init__(self) -> None:
        self._last_shown: int | None = None  # in milliseconds

    def render(self, batch: Batch, index: int) -> NDArray[np.uint8] | None:
        options = batch.options
        if options.render_mode is None:
            gymnasium.logger.warn("to get a picture, make the environment with render_mode")
            return None
        import pygame

        from flappylab.game.rendering import draw_game

        surface = draw_game(batch.games[index], options.setup, options.look)
        if options.render_mode == "rgb_array":
            return np.ascontiguousarray(pygame.surfarray.array3d(surface).swapaxes(0, 1))
        window = pygame.display.get_surface() or pygame.display.set_mode(surface.get_size())
        pygame.event.pump()
        window.blit(surface, (0, 0))
        pygame.display.flip()
        pygame.time.wait((self._last_shown or 0) + 1000 // FRAMES_PER_SECOND - _milliseconds())
        self._last_shown = _milliseconds()
        return None

    def close(self) -> None:
        if self._last_shown is not None:
            import pygame

            pygame.display.quit()
            self._last_shown = None


def _milliseconds() -> int:
    return time.monotonic_ns() // 10**6
