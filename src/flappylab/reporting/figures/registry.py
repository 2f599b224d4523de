"""The figures by name."""

from collections.abc import Callable

from matplotlib.figure import Figure

from flappylab.reporting.chapters import Chapter
from flappylab.reporting.figures.style import styled

Drawing = Callable[[Chapter], Figure | None]  # None if the chapter has nothing for it to show
FIGURES: dict[str, Drawing] = {}


def figure(name: str) -> Callable[[Drawing], Drawing]:
    def register(draw: Drawing) -> Drawing:
        FIGURES[name] = styled(draw)
        return FIGURES[name]

    return register
