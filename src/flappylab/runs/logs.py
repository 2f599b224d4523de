"""A seed's logs of episodes, as CSV."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flappylab.files import csv_bytes
from flappylab.game.episodes import Episodes, episodes_of

EPISODE_COLUMNS = ("episode", "score", "frames", "capped")
ROWS_AT_ONCE = 100_000
# Totals over a stretch of training.
BLOCK_COLUMNS = ("episodes", "frames", "pipes", "crashes")
BLOCK = np.dtype([(name, np.int64) for name in BLOCK_COLUMNS])
Blocks = NDArray[np.void]


def episodes_csv(episodes: Episodes) -> bytes:
    numbers = np.arange(1, len(episodes) + 1)
    table = np.column_stack([numbers, *(episodes[name] for name in EPISODE_COLUMNS[1:])])
    parts = np.split(table, range(ROWS_AT_ONCE, len(table), ROWS_AT_ONCE))
    return csv_bytes([EPISODE_COLUMNS]) + b"".join(csv_bytes(part.tolist()) for part in parts)


def parse_columns(data: bytes) -> dict[str, NDArray[Any]]:
    header, _, body = data.partition(b"\n")
    names = header.decode().strip().split(",")
    table = (
        np.loadtxt(io.BytesIO(body), delimiter=",", ndmin=2) if body else np.zeros((0, len(names)))
    )
    return dict(zip(names, table.T, strict=True))


def parse_episodes(data: bytes) -> Episodes:
    columns = parse_columns(data)
    return episodes_of(columns["score"], columns["frames"], columns["capped"])


def blocks_of(**columns: Any) -> Blocks:
    blocks = np.empty(len(columns["frames"]), BLOCK)
    for name in BLOCK_COLUMNS:
        blocks[name] = columns[name]
    return blocks


def as_blocks(episodes: Episodes) -> Blocks:
    """One for each episode."""
    crashes = episodes["capped"] == 0
    return blocks_of(
        episodes=1, frames=episodes["frames"], pipes=episodes["score"], crashes=crashes
    )


def merged(blocks: Blocks, starts: NDArray[np.int64]) -> Blocks:
    """A new block begins at each of these rows."""
    return blocks_of(**{name: np.add.reduceat(blocks[name], starts) for name in BLOCK_COLUMNS})
