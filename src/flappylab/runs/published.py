"""The outlines of the published runs, which come with flappylab. `make publish` writes them."""

from functools import cache

from flappylab.files import damaged
from flappylab.runs.folder import Run
from flappylab.runs.outline import Outline, parse_outlines
from flappylab.runs.project import PUBLISHED
from flappylab.settings.layers import departures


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
    except (ValueError, TypeError, KeyError):
        raise damaged(path) from None


def departures_from_published(run: Run) -> list[str]:
    """How the run's settings differ from those published under its name, if any were."""
    if not (theirs := [point.settings for point in published(run.name)]):
        return []
    ours = [point.settings for point in run.outlines] if run.is_sweep else [run.settings]
    if len(ours) != len(theirs):
        return [f"it has {len(ours)} points, not {len(theirs)}"]
    pairs = ((a, b) for a, b in zip(ours, theirs, strict=True) if a and b)
    return list(dict.fromkeys(change for pair in pairs for change in departures(*pair)))
