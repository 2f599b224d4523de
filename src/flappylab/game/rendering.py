"""The game as a person sees it."""

import pygame

from flappylab.game.definitions import GYM, Setup
from flappylab.game.geometry import GROUND_Y, SCREEN_HEIGHT, SCREEN_WIDTH
from flappylab.game.observations.lidar import HIGHEST_SHOWN_TILT
from flappylab.game.physics import Game
from flappylab.game.screen import draw_bird, draw_pipes, picture
from flappylab.game.sprites import Look

PLAIN_BACKGROUND = (200, 200, 200)


def draw_game(game: Game, setup: Setup, look: Look) -> pygame.Surface:
    surface = pygame.Surface((SCREEN_WIDTH, SCREEN_HEIGHT), depth=32)
    surface.fill(PLAIN_BACKGROUND)
    if look.background:
        surface.blit(picture(f"background-{look.background}"), (0, 0))
    draw_pipes(surface, game, setup.gap, look)
    surface.blit(picture("base"), (-(-int(game["pair_x"][0]) % 48), GROUND_Y))
    tilt = min(int(game["tilt"]), HIGHEST_SHOWN_TILT)
    draw_bird(surface, game, tilt if setup.game == GYM else 0, look)  # only that bird turns
    digits = [picture(digit) for digit in str(game["score"])]
    x = (SCREEN_WIDTH - sum(digit.get_width() for digit in digits)) // 2
    for digit in digits:
        x += surface.blit(digit, (x, 40)).width
    return surface
