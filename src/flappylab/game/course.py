"""A fixed course: gap tops that are used in order, in place of random draws."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from flappylab.errors import FlappyError

Course = NDArray[np.int16]
RANDOM_COURSE: Course = np.zeros(0, np.int16)
LARGEST_FILE = 100_000_000  # bytes: about 25 million pipes


def make_course(gap_tops: Iterable[object] | str | Path | None, valid: range) -> Course:
    """Check the gap tops, given as numbers or as a file with one a line.

    Any whole number between the ends of `valid` will do.
    """
    if gap_tops is None:
        return RANDOM_COURSE
    place = "gap_tops: entry"
    if isinstance(gap_tops, str | Path):
        place = f"gap_tops: {gap_tops}, line"
        gap_tops = _lines(Path(gap_tops))
    tops = []
    for number, entry in enumerate(gap_tops, 1):
        if not (text := str(entry).strip()):
            continue
        try:
            top = float(text)  # numpy.savetxt writes 110 as 1.1e+02
        except ValueError:
            top = np.nan
        if not (top.is_integer() and valid[0] <= top <= valid[-1]):
            raise FlappyError(
                f"{place} {number}: {text[:40]!r} is not one whole number "
                f"from {valid[0]} to {valid[-1]}"
            )
        tops.append(int(top))
    if not tops:
        raise FlappyError("gap_tops: there are no gap tops in it")
    return np.array(tops, np.int16)


def require_enough(course: Course, drawn: int) -> None:
    if 0 < len(course) < drawn:
        raise FlappyError(
            f"gap_tops: ran out after its {len(course):,} gap tops; "
            "add more, or ask for fewer episodes or steps"
        )


def _lines(path: Path) -> list[str]:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise FlappyError(f"gap_tops: {path} is over the limit of {LARGEST_FILE:,} bytes")
        return path.read_text(encoding="utf-8-sig").splitlines()
    except OSError as error:
        raise FlappyError(f"gap_tops: cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise FlappyError(f"gap_tops: {path} is not UTF-8 text; save it as UTF-8") from None
