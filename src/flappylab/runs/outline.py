"""A run in brief: its settings, and each seed's final score and learning curve.

That is all that a comparison needs. Sweeps and the published baselines keep no more.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from flappylab.agents.families import MODELS
from flappylab.files import Files, json_bytes
from flappylab.game.episodes import Tally
from flappylab.runs.logs import (
    BLOCK,
    Blocks,
    as_blocks,
    blocks_of,
    merged,
    parse_columns,
    parse_episodes,
)
from flappylab.settings.common import Settings
from flappylab.settings.layers import from_stored_form, stored_form
from flappylab.settings.yaml_text import require_format

FORMAT = 1
SEED_FILE = "outline.json"
CUTS = 60  # of a curve, evenly by episodes and as many again by frames
Read = Callable[[str], bytes]  # a seed's file, by name


class SeedOutline(NamedTuple):
    seed: int
    final: Tally
    episodes: int  # logged in training
    frames: int
    blocks: Blocks  # none if its sweep was stored without curves
    cpu_kind: str | None = None

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"blocks": self.blocks.tolist()}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> SeedOutline:
        blocks = np.array(list(map(tuple, stored["blocks"])), BLOCK)
        return cls(**stored)._replace(final=Tally(*stored["final"]), blocks=blocks)


@dataclass(frozen=True)
class Outline:
    label: str
    settings: Settings | None  # unknown for a sweep of format 1
    seeds: list[SeedOutline]
    swept: dict[str, str] = field(default_factory=dict)  # a sweep's values at this point

    @property
    def scores(self) -> list[float]:
        return [seed.final.score for seed in self.seeds]


def training_blocks(settings: Settings, read: Read) -> Blocks:
    if settings.watching.log_block:
        return blocks_of(**parse_columns(read("blocks.csv")))
    return as_blocks(parse_episodes(read("episodes.csv")))


def learning_blocks(settings: Settings, read: Read) -> Blocks:
    """Of training; or of the checks, if only some games are logged."""
    if settings.watching.logs_every_game:
        return training_blocks(settings, read)
    checks = parse_columns(read("checks.csv"))
    return blocks_of(**checks, frames=np.diff(checks["step"], prepend=0))


def outline_seed(settings: Settings, seed: int, read: Read) -> SeedOutline:
    played, blocks = training_blocks(settings, read), learning_blocks(settings, read)
    if len(blocks):
        clocks = (blocks[name].cumsum() for name in ("episodes", "frames"))
        cuts = [np.searchsorted(at, at[-1] * np.arange(CUTS) / CUTS, "right") for at in clocks]
        blocks = merged(blocks, np.union1d(*cuts))
    final = Tally(**json.loads(read("final.json")))
    kind = json.loads(read("machine.json")).get("cpu_kind") if settings.step_budget else None
    totals = (int(played[name].sum()) for name in ("episodes", "frames"))
    return SeedOutline(seed, final, next(totals), next(totals), blocks, kind)


def outlined(settings: Settings, seed: int, files: Files) -> Files:
    """A seed's files as a sweep keeps them."""
    if SEED_FILE in files:
        return files
    return {SEED_FILE: json_bytes(outline_seed(settings, seed, files.__getitem__).as_json())}


def outlines_json(outlines: Sequence[Outline]) -> bytes:
    """With a line for each seed."""
    points = [
        {
            "label": outline.label,
            "swept": outline.swept,
            "settings": outline.settings and stored_form(outline.settings),
            "seeds": [seed.as_json() for seed in outline.seeds],
        }
        for outline in outlines
    ]
    text = json.dumps({"format": FORMAT, "points": points}, separators=(",", ":"))
    return (text.replace('{"seed":', '\n{"seed":') + "\n").encode()


def parse_outlines(data: bytes, source: object) -> list[Outline]:
    stored = json.loads(data)
    require_format(stored, source, FORMAT)
    return [
        Outline(
            point["label"],
            point["settings"] and from_stored_form(MODELS, point["settings"], source),
            list(map(SeedOutline.from_json, point["seeds"])),
            point["swept"],
        )
        for point in stored["points"]
    ]
