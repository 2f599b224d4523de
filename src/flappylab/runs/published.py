"""The outlines of the published runs, which come with flappylab. `make publish` writes them."""

from functools import cache

from flappylab.files import damaged
from flappylab.runs.folder import Run
from flappylab.runs.outline import Outline, parse_outlines
from flappylab.runs.project import PUBLISHED


def published_names() -> list[str]:
    return sorted(path.stem for path in PUBLISHED.glob("*.json"))


@cache
def published(name: str) -> list[Outline]:
    """One for each point; none if nothing of this name was published."""
    if name not in published_names():
        return []
    path = PUBLISHED / f"{name}.json"
    try:
        return parse_outlines(path.read_bytes(), path)
    except ValueError, TypeError, KeyError:
        raise damaged(path) from None


def departures_from_published(run: Run) -> list[str]:
    """How the run's settings differ from those published under its name, if any were."""
    points = [point.settings for point in published(run.name)]
    return run.departures_from(points) if points else []
