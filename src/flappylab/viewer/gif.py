"""Record a match as a GIF, with no display."""

from pathlib import Path

import pygame
from PIL import Image

from flappylab.files import staged_file
from flappylab.viewer import scene
from flappylab.viewer.match import Match

FRAME_MILLISECONDS, LAST_MILLISECONDS = 30, 1000


def record(match: Match, path: Path, most_frames: int) -> None:
    """One game, up to its crash or the frame limit."""
    pictures = [_picture(match)]
    while not match.over and len(pictures) < most_frames:
        match.step()
        pictures.append(_picture(match))
    # With one palette for all, a frame stores only what moved.
    sample = pictures[:: max(len(pictures) // 8, 1)]
    width, height = pictures[0].size
    sheet = Image.new("RGB", (width, height * len(sample)))
    for index, picture in enumerate(sample):
        sheet.paste(picture, (0, height * index))
    palette = sheet.quantize(128, Image.Quantize.MAXCOVERAGE)
    first, *rest = (
        picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures
    )
    durations = [FRAME_MILLISECONDS] * len(rest) + [
        LAST_MILLISECONDS if match.over else FRAME_MILLISECONDS
    ]
    with staged_file(path) as file:
        first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)


def _picture(match: Match) -> Image.Image:
    surface = scene.draw(match)
    return Image.frombytes("RGB", surface.get_size(), pygame.image.tobytes(surface, "RGB"))
