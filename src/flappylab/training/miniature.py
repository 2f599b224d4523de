"""A few numbers that change when the code changes what an experiment would compute.

They come from a miniature of the run. They must hold on any CPU, so they allow for rounding.
"""

import zlib
from collections import defaultdict
from dataclasses import replace

import numpy as np

from flappylab.agents.families import family_of
from flappylab.files import Files
from flappylab.game.arena import CompiledArena
from flappylab.game.definitions import PACKAGE_REWARDS, Setup
from flappylab.game.geometry import HIGHEST_Y
from flappylab.game.pilot import pilot_flaps
from flappylab.game.streams import Purpose, streams
from flappylab.runs.folder import NETWORK
from flappylab.runs.logs import parse_columns
from flappylab.runs.origin import OUTLINE, Fingerprint
from flappylab.runs.outline import outlined
from flappylab.settings.common import Settings
from flappylab.state import Arrays
from flappylab.training.context import Context
from flappylab.training.job import Job
from flappylab.training.session import Session
from flappylab.training.watchers import ends_with_its_best


def fingerprint(settings: Settings, outline_only: bool, context: Context) -> Fingerprint:
    family = family_of(settings)
    parts: Fingerprint = {
        "game": _probe_game(settings.setup),
        "probe": list(map(float, family.probe(settings))),
        "files": [],
        "learning": [],
    }
    if outline_only:
        parts[OUTLINE] = []
    if settings.watching.validation:  # a miniature's trials may never tie
        parts["probe"].append(float(ends_with_its_best([1, 1])))
    for miniature in family.miniatures(settings):
        files, learning = run_miniature(miniature)
        if outline_only:
            outline = outlined(miniature, 0, files | {"machine.json": b"{}"})
            parts[OUTLINE] += map(zlib.crc32, outline.values())
        if logged := files.pop("training.csv", None):
            learning += [np.abs(column).sum() for column in parse_columns(logged).values()]
        parts["files"] += [zlib.crc32(files[name]) for name in sorted(files) if name != NETWORK]
        parts["learning"] += map(float, learning)
    return parts


def run_miniature(settings: Settings) -> tuple[Files, list[float]]:
    """Its files, and how far each part of its learner has moved."""
    session = Session(Job(settings))
    learner = session.agent.parts.get("learner")
    first = learner.snapshot() if learner else {}
    while not session.is_done:
        session.advance()
    files = session.finish() | session.agent.files()
    return files, _distances(first, learner.snapshot()) if learner else []


def _distances(first: Arrays, last: Arrays) -> list[float]:
    squares: dict[str, float] = defaultdict(float)
    for name, array in last.items():
        squares[name.partition(".")[0]] += np.square(array - first[name], dtype=float).sum()
    return list(np.sqrt(list(squares.values())))


def _probe_game(setup: Setup) -> list[float]:
    """The real collisions, which a forgiving game lacks.

    One bird climbs, one drops, and the others follow the pilot with more and more slips.
    """
    pipes, sums = streams(0, Purpose.PIPES, 16), np.zeros(4)
    arena = CompiledArena(replace(setup, on_package=False), pipes, rewards=PACKAGE_REWARDS)
    weights = 2 + np.sin(np.arange(arena.observe()[0].size))
    slips = np.random.RandomState(0).rand(800, len(pipes)) < np.arange(len(pipes)) / 300
    for slip in slips:
        flaps = pilot_flaps(arena.games, setup.gap) ^ slip
        flaps[:2] = True, False
        outcome = arena.step(flaps)
        seen = (outcome.observations.reshape(len(flaps), -1) @ weights).sum()
        sums += seen, outcome.rewards.sum(), outcome.crashed.sum(), outcome.scores.sum()
    return [
        *sums.tolist(),
        *_probe_heights(arena.world.setup),
        zlib.crc32(arena.world.rules.hits.tobytes()) % 1000,
    ]


def _probe_heights(setup: Setup) -> list[float]:
    """A flap and a fall from every height, as play skips most of those near the two ends."""
    heights = np.arange(max(HIGHEST_Y, setup.game.least_y), setup.game.most_y).repeat(2)
    arena = CompiledArena(setup, np.zeros(len(heights), np.int64))
    flaps = np.arange(len(heights)) % 2 == 1
    arena.games["y"], arena.games["speed"] = heights, 0
    return [int(arena.step(flaps).crashed.sum()), int(arena.games["y"].sum())]
