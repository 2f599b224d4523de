"""The definition of a frame: the article's screen and preprocessing, by pygame and scikit-image."""

from functools import cache

import numpy as np
import pygame
from numpy.typing import NDArray
from skimage import color, exposure, transform

from flappylab.game import sprites
from flappylab.game.geometry import (
    BIRD_X,
    FRAME_SIDE,
    PIPE_HEIGHT,
    PIXEL_SCREEN_HEIGHT,
    SCREEN_WIDTH,
)
from flappylab.game.physics import Game
from flappylab.game.sprites import ARTICLE_LOOK, Look


@cache
def picture(name: str, turn: int = 0) -> pygame.Surface:
    return pygame.transform.rotate(pygame.image.load(sprites.asset(f"sprites/{name}.png")), turn)


def draw_pipes(surface: pygame.Surface, game: Game, gap: int, look: Look = ARTICLE_LOOK) -> None:
    for x, top in zip(game["pair_x"].tolist(), game["gap_top"].tolist(), strict=True):
        surface.blit(picture(look.pipe, 180), (x, top - PIPE_HEIGHT))
        surface.blit(picture(look.pipe), (x, top + gap))


def draw_bird(
    surface: pygame.Surface, game: Game, tilt: int = 0, look: Look = ARTICLE_LOOK
) -> None:
    surface.blit(picture(look.wings[game["wing"]], tilt), (BIRD_X, int(game["y"])))


def pixel_screen(game: Game, gap: int) -> NDArray[np.uint8]:
    """RGB, indexed [x, y]."""
    surface = pygame.Surface((SCREEN_WIDTH, PIXEL_SCREEN_HEIGHT), depth=32)
    draw_pipes(surface, game, gap)
    draw_bird(surface, game)
    return pygame.surfarray.array3d(surface)


def preprocessing_steps(
    screen: NDArray[np.uint8], anti_aliasing: bool
) -> list[NDArray[np.float64]]:
    """The screen in grey, then resized, then rescaled: the last is the frame."""
    grey = color.rgb2gray(screen)
    size = (FRAME_SIDE, FRAME_SIDE)
    small = transform.resize(grey, size, mode="constant", anti_aliasing=anti_aliasing)
    return [grey, small, exposure.rescale_intensity(small, out_range=(0, 1))]
