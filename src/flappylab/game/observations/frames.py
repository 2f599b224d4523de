"""The frames of `screen.py`, fast: the resize is linear, so each sprite is resized on its own."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from skimage import color, transform

from flappylab.compiled import compiled
from flappylab.game import sprites
from flappylab.game.definitions import PIXELS
from flappylab.game.geometry import (
    BIRD_HEIGHT,
    BIRD_WIDTH,
    BIRD_X,
    FRAME_SIDE,
    PIPE_HEIGHT,
    PIPE_WIDTH,
    PIXEL_SCREEN_HEIGHT,
    SCREEN_WIDTH,
)
from flappylab.game.physics import PAIRS, Game, Games

Floats = NDArray[np.float32]


class Camera(NamedTuple):
    x_weights: Floats  # [screen x, frame x]
    y_weights: Floats  # [screen y, frame y]
    x_spans: NDArray[np.int64]  # [screen x]: start and end of its non-zero weights
    y_spans: NDArray[np.int64]
    pair: Floats  # in grey
    resized_pairs: Floats  # [gap top, sprite x, frame y]
    birds: Floats  # in grey; NaN where transparent


@cache
def make_camera(gap: int, anti_aliasing: bool) -> Camera:
    def weights(size: int) -> Floats:
        shape = (size, FRAME_SIDE)
        resized = transform.resize(
            np.eye(size), shape, mode="constant", anti_aliasing=anti_aliasing
        )
        return np.asarray(resized, np.float32)

    def grey(rgba: NDArray[np.uint8], transparent: float) -> Floats:
        shades = np.where(rgba[..., 3], color.rgb2gray(rgba[..., :3]), transparent)
        return np.ascontiguousarray(shades, np.float32)

    def spans(used: NDArray[np.bool_]) -> NDArray[np.int64]:
        return np.stack([used.argmax(axis=1), used.argmax(axis=1) + used.sum(axis=1)], axis=1)

    x_weights, y_weights = weights(SCREEN_WIDTH), weights(PIXEL_SCREEN_HEIGHT)
    x_spans, y_spans = spans(x_weights > 0), spans(y_weights > 0)
    pair = grey(sprites.pair_sprite(gap), 0)
    resized_pairs = np.zeros((PIXELS.gap_tops.stop, PIPE_WIDTH, FRAME_SIDE), np.float32)
    for top in PIXELS.gap_tops:
        on_screen = pair[:, PIPE_HEIGHT - top :][:, :PIXEL_SCREEN_HEIGHT]
        resized_pairs[top] = on_screen @ y_weights.astype(np.float64)
    birds = np.array([grey(sprites.sprite(wing), np.nan) for wing in sprites.WINGS])
    return Camera(x_weights, y_weights, x_spans, y_spans, pair, resized_pairs, birds)


@compiled
def observe_frames(camera: Camera, games: Games, out: Floats) -> None:
    column = np.empty(FRAME_SIDE, np.float32)
    for index, game in enumerate(games):
        frame = out[index]
        frame[:] = 0
        for pair in range(PAIRS):
            left = game.pair_x[pair]
            for x in range(max(left, 0), min(left + PIPE_WIDTH, SCREEN_WIDTH)):
                _add_column(camera, frame, x, camera.resized_pairs[game.gap_top[pair], x - left])
        for x in range(BIRD_X, BIRD_X + BIRD_WIDTH):
            if camera.x_spans[x, 0] < camera.x_spans[x, 1]:
                _resize_bird_column(camera, game, x, column)
                _add_column(camera, frame, x, column)
        # The darkest pixel is always 0. Floats of one sign sort as their bits do, which vectorises.
        pixels = frame.reshape(-1)
        brightest = np.int32(0)
        for bits in pixels.view(np.int32):
            brightest = max(brightest, bits)
        pixels /= np.int32(brightest).view(np.float32)


@compiled
def _add_column(camera: Camera, frame: Floats, x: int, column: Floats) -> None:
    for frame_x in range(camera.x_spans[x, 0], camera.x_spans[x, 1]):
        weight = camera.x_weights[x, frame_x]
        for frame_y in range(FRAME_SIDE):
            # Rounding must not leave a pixel that the bird covers below 0.
            total = frame[frame_x, frame_y] + weight * column[frame_y]
            frame[frame_x, frame_y] = max(total, np.float32(0))


@compiled
def _resize_bird_column(camera: Camera, game: Game, x: int, column: Floats) -> None:
    """What the bird adds to one column of the screen, less any pipe that it covers."""
    column[:] = 0
    pair_x = x - game.pair_x[0]
    for y in range(game.y, game.y + BIRD_HEIGHT):
        shade = camera.birds[game.wing, x - BIRD_X, y - game.y]
        if np.isnan(shade):
            continue
        if 0 <= pair_x < PIPE_WIDTH:
            shade -= camera.pair[pair_x, y - game.gap_top[0] + PIPE_HEIGHT]
        for frame_y in range(camera.y_spans[y, 0], camera.y_spans[y, 1]):
            column[frame_y] += shade * camera.y_weights[y, frame_y]
