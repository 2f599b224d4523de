"""Reading a run's folder. Every file is checked before it is used."""

from __future__ import annotations

import io
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from flappylab.agents.families import MODELS
from flappylab.errors import FlappyError
from flappylab.files import Files, damaged
from flappylab.game.episodes import Tally
from flappylab.runs import format_1
from flappylab.runs.origin import Origin
from flappylab.runs.outline import Outline, Read, outline_seed, parse_outlines
from flappylab.settings.common import Settings
from flappylab.settings.layers import departures, from_stored_form
from flappylab.settings.yaml_text import read_yaml, require_format

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 2
CHECKSUMS = "checksums.txt"  # as sha256sum writes them
# Git holds few of these, and one holds its date. So it is tied to its run by a file of its own.
NETWORK, NETWORK_DIGEST = "policy.keras", "policy.sha256"


@dataclass(frozen=True)
class Run:
    """A trained experiment, or a sweep."""

    folder: Path
    settings: Settings  # a sweep's first point
    format: int = FORMAT
    description: str = ""
    assumed_origins: tuple[Origin, ...] = field(default=(), repr=False)  # for format 1

    @property
    def name(self) -> str:
        return self.folder.absolute().name

    @property
    def label(self) -> str:
        return self.description or self.name

    @cached_property
    def is_sweep(self) -> bool:
        return self.has("points.csv")

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each seed, with its final score and the games behind that."""
        import pandas as pd

        if self.is_sweep:
            return self.table("points.csv")
        finals = zip(self.settings.seed_numbers, self.tallies, strict=True)
        return pd.DataFrame({"seed": seed, "score": t.score, **t._asdict()} for seed, t in finals)

    @property
    def episodes(self) -> pd.DataFrame:
        """A row for each seed's training episodes; or for blocks, where only those are kept."""
        import pandas as pd

        if self.is_sweep:
            return pd.concat(
                pd.DataFrame(seed.blocks).assign(point=point, seed=seed.seed)
                for point, outline in enumerate(self.outlines)
                for seed in outline.seeds
            )
        tables = self.tables("blocks.csv" if self.settings.watching.log_block else "episodes.csv")
        by_seed = dict(zip(self.settings.seed_numbers, tables, strict=True))
        return pd.concat(by_seed, names=["seed"]).reset_index("seed").reset_index(drop=True)

    @cached_property
    def tallies(self) -> list[Tally]:
        """Each seed's final result."""
        tallies = []
        for seed in self.settings.seed_numbers:
            with self._parsing(name := f"{seed_name(seed)}/final.json"):
                tallies.append(Tally(**json.loads(self.read(name))))
        return tallies

    @property
    def median_seed(self) -> int:
        return self.seeds_from_the_middle[0]

    @property
    def seeds_from_the_middle(self) -> list[int]:
        """By rank of score. Of two seeds equally far from the middle, the lower comes first."""
        scores = (tally.score for tally in self.tallies)
        ranked = [seed for _, seed in sorted(zip(scores, self.settings.seed_numbers, strict=True))]
        return sorted(ranked, key=lambda seed: abs(2 * ranked.index(seed) + 1 - len(ranked)))

    @cached_property
    def outlines(self) -> list[Outline]:
        """One for each point."""
        if not self.is_sweep:
            numbers = self.settings.seed_numbers
            seeds = [outline_seed(self.settings, seed, self.reader(seed)) for seed in numbers]
            return [Outline(self.label, self.settings, seeds)]
        with self._parsing(name := "points.csv" if self.format == 1 else "points.json"):
            data = self.read("points.csv")
            if self.format == 1:
                points = format_1.read_sweep(data, self.settings.seeds)
            else:
                points = parse_outlines(self.read(name), self.folder / name)
        return [replace(point, label=self.label) for point in points]

    @property
    def points(self) -> list[Settings | None]:
        """The settings of each point. A sweep of format 1 does not have them."""
        return [point.settings for point in self.outlines] if self.is_sweep else [self.settings]

    @cached_property
    def origins(self) -> list[Origin]:
        """One for each point; none for a quick experiment."""
        if "origin.json" not in self._checksums:
            return list(self.assumed_origins)
        points = zip(self.points, json.loads(self.read("origin.json")), strict=True)
        return [Origin(settings, **rest) for settings, rest in points if settings]

    def departures_from(self, points: Sequence[Settings | None]) -> list[str]:
        """How its settings differ from these, in words."""
        if len(self.points) != len(points):
            return [f"it has {len(self.points)} points, not {len(points)}"]
        pairs = ((a, b) for a, b in zip(self.points, points, strict=True) if a and b)
        return list(dict.fromkeys(change for pair in pairs for change in departures(*pair)))

    def has(self, name: str) -> bool:
        return name in self._checksums or (self.folder / name).exists()

    def read(self, name: str) -> bytes:
        data = (path := self.folder / name).read_bytes()
        if self.format == 1:
            is_whole = format_1.is_whole(path, data, self.settings)
        else:
            is_whole = sha256(data).hexdigest() == self._checksums.get(name)
        if not is_whole:
            raise damaged(path)
        return data

    def reader(self, seed: int) -> Read:
        return partial(self._read_seed_file, seed)

    def table(self, name: str) -> pd.DataFrame:
        import pandas as pd

        with self._parsing(name):
            return pd.read_csv(io.BytesIO(self.read(name)))

    def tables(self, name: str) -> list[pd.DataFrame]:
        """That file of each seed."""
        return [self.table(f"{seed_name(seed)}/{name}") for seed in self.settings.seed_numbers]

    def seed_files(self, seed: int) -> Files:
        folder, prefix = self.folder / seed_name(seed), f"{seed_name(seed)}/"
        listed = {name.removeprefix(prefix) for name in self._checksums if name.startswith(prefix)}
        names = listed or {path.name for path in folder.glob("[a-z]*")} - {NETWORK}
        files = {name: self.read(prefix + name) for name in sorted(names)}
        return files | ({NETWORK: network} if (network := network_in(folder)) else {})

    def _read_seed_file(self, seed: int, name: str) -> bytes:
        return self.read(f"{seed_name(seed)}/{name}")

    @cached_property
    def _checksums(self) -> dict[str, str]:
        if self.format == 1:
            return {}
        text = (path := self.folder / CHECKSUMS).read_text(encoding="ascii", errors="replace")
        sums = {line[66:]: line[:64] for line in text.splitlines()}
        if "settings.yaml" not in sums:  # it comes last
            raise damaged(path)
        return sums

    @contextmanager
    def _parsing(self, name: str) -> Iterator[None]:
        try:
            yield
        except FlappyError:
            raise
        except ValueError, TypeError, KeyError:
            raise damaged(self.folder / name) from None


def seed_name(seed: int) -> str:
    return f"seed_{seed:02d}"


def open_run(path: str | os.PathLike[str], description: str = "") -> Run:
    folder = Path(path)
    if not (file := folder / "settings.yaml").is_file():
        raise FlappyError(f"{folder} is not a run's folder: it has no settings.yaml")
    stored = read_yaml(file)
    version = require_format(stored, file, FORMAT) if isinstance(stored, dict) else FORMAT
    run = Run(folder, from_stored_form(MODELS, stored, file), version, description)
    run.read(file.name)
    return run


def network_in(seed_folder: Path) -> bytes | None:
    """Git restores a run's settings but not its ignored networks, which may then be a variant's."""
    network, digest = seed_folder / NETWORK, seed_folder / NETWORK_DIGEST
    if not network.is_file():
        return None
    data = network.read_bytes()
    return data if not digest.exists() or digest.read_bytes() == network_digest(data) else None


def network_digest(data: bytes) -> bytes:
    return f"{sha256(data).hexdigest()}\n".encode()
