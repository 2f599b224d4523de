"""Runs of format 1. They have no checksums, and their sweeps have no curves."""

import csv
import io
import json
import math
from itertools import groupby
from pathlib import Path

import numpy as np

from flappylab.game.episodes import LAST_EPISODES, Tally, tally
from flappylab.runs.logs import BLOCK, parse_episodes
from flappylab.runs.outline import Outline, SeedOutline
from flappylab.settings.common import Settings


def is_whole(path: Path, data: bytes, settings: Settings) -> bool:
    """As far as the run's other files can tell."""
    if path.suffix != ".csv":
        return True
    scored = "evaluation.csv" if settings.watching.evaluation else "episodes.csv"
    if path.name != scored or not data.endswith(b"\n"):
        return data.endswith(b"\n")
    try:
        final = Tally(**json.loads(path.with_name("final.json").read_bytes()))
        games = parse_episodes(data)
    except ValueError, TypeError, KeyError:
        return False
    return final == tally(games[-LAST_EPISODES:] if scored == "episodes.csv" else games)


def read_sweep(points_csv: bytes, seeds: int) -> list[Outline]:
    """It raises ValueError if a point lacks seeds."""
    header, *rows = csv.reader(io.StringIO(points_csv.decode()))
    first, outlines = header.index("seed"), []
    for values, group in groupby(rows, lambda row: row[:first]):
        swept = dict(zip(header[1:first], values[1:], strict=True))
        outlines.append(Outline("", None, [_seed(row[first:]) for row in group], swept))
    if {len(outline.seeds) for outline in outlines} != {seeds} or len(outlines) < 2:
        raise ValueError
    return outlines


def _seed(row: list[str]) -> SeedOutline:
    seed, _, pipes, crashes, episodes, frames = (math.floor(float(cell)) for cell in row)
    return SeedOutline(seed, Tally(crashes, pipes, crashes), episodes, frames, np.zeros(0, BLOCK))
