"""The game's pictures, read from the flappy-bird-gymnasium package without importing it."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

BirdColour = Literal["red", "yellow", "blue"]
PipeColour = Literal["green", "red"]
Background = Literal["day", "night"]


class Look(NamedTuple):
    """The defaults are the article's."""

    bird: BirdColour = "red"
    pipes: PipeColour = "green"
    background: Background | None = "day"

    @property
    def wings(self) -> list[str]:
        return [f"{self.bird}bird-{wing}flap" for wing in ("up", "mid", "down")]

    @property
    def pipe(self) -> str:
        return f"pipe-{self.pipes}"


ARTICLE_LOOK = Look()
WINGS, PIPE = ARTICLE_LOOK.wings, ARTICLE_LOOK.pipe


def asset(name: str) -> Path:
    package = distribution("flappy-bird-gymnasium")
    return Path(str(package.locate_file(f"flappy_bird_gymnasium/assets/{name}")))


@cache
def sprite(name: str) -> NDArray[np.uint8]:
    """RGBA pixels, indexed [x, y]."""
    from PIL import Image  # slow to import, and checking settings has no use for it

    with Image.open(asset(f"sprites/{name}.png")) as image:
        return np.asarray(image.convert("RGBA")).swapaxes(0, 1)


def pair_sprite(gap: int) -> NDArray[np.uint8]:
    """An upper pipe, a transparent gap and a lower pipe as one picture."""
    pipe = sprite(PIPE)
    return np.hstack([pipe[::-1, ::-1], np.zeros((len(pipe), gap, 4), np.uint8), pipe])
