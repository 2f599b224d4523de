"""Where the article's agent crashes, against the step in height between two gaps."""

from pathlib import Path

import pandas as pd

from flappylab.files import damaged
from flappylab.reporting.tables import Row

STEEP = 40  # px
CRASHES = {
    "crashed_leaving": "Leaving the first pair",
    "crashed_entering": "At the second pair",
}


def crash_rates(results: Path) -> dict[str, Row]:
    """The percentages of all steps, and of all crashes, that are at steep steps up and down."""
    if (sites := read_crash_sites(results)) is None:
        return {}
    met, crashed = sites.sum(axis=1), sites[list(CRASHES)].sum(axis=1)
    return {
        name: {
            "steps": round(100 * met[steep].sum() / met.sum()),
            "crashes": round(100 * crashed[steep].sum() / crashed.sum()),
            "height": STEEP,
        }
        for name, steep in (("up", sites.index <= -STEEP), ("down", sites.index >= STEEP))
    }


def read_crash_sites(results: Path) -> pd.DataFrame | None:
    """By the step in height, if there are any crashes."""
    if not (path := results / "crash-sites.csv").exists():
        return None
    try:
        sites = pd.read_csv(path, dtype=int, index_col="step")
        is_whole = path.read_bytes().endswith(b"\n") and sites.index[0] == -sites.index[-1]
    except ValueError, IndexError:
        is_whole = False
    if not is_whole:
        raise damaged(path)
    return sites if sites[list(CRASHES)].any(axis=None) else None
