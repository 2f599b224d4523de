"""Reading a run's folder. docs/reference.md describes what is in it."""

import json
import os
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from flappylab.errors import FlappyError
from flappylab.runs.scores import Tally
from flappylab.settings.families import FAMILIES, Settings
from flappylab.settings.layers import resolve
from flappylab.settings.params import FORMAT, require_format
from flappylab.settings.yaml_text import read_yaml, yaml_text


@dataclass(frozen=True)
class Run:
    folder: Path
    settings: Settings

    @property
    def name(self) -> str:
        return self.folder.absolute().name

    @property
    def seed_folders(self) -> list[Path]:
        return [self.folder / seed_name(seed) for seed in self.settings.seed_numbers]

    @cached_property
    def tallies(self) -> list[Tally]:
        """Each seed's final result."""
        return [_read_tally(folder / "final.json") for folder in self.seed_folders]

    @property
    def scores(self) -> list[float]:
        return [tally.score for tally in self.tallies]

    @property
    def median_seed(self) -> int:
        return self.seeds_from_the_middle[0]

    @property
    def seeds_from_the_middle(self) -> list[int]:
        """By rank of score. Of two seeds equally far from the middle, the lower comes first."""
        ranked = [
            seed for _, seed in sorted(zip(self.scores, self.settings.seed_numbers, strict=True))
        ]
        return sorted(ranked, key=lambda seed: abs(2 * ranked.index(seed) + 1 - len(ranked)))


@dataclass(frozen=True)
class Seed:
    run: Run
    folder: Path
    stands_in: bool = False  # for the median seed

    @property
    def number(self) -> int:
        digits = self.folder.resolve().name.removeprefix("seed_")
        return int(digits) if digits.isdecimal() else 0


def seed_name(seed: int) -> str:
    return f"seed_{seed:02d}"


def settings_text(settings: Settings) -> str:
    return yaml_text({"format": FORMAT, "family": settings.family} | settings.model_dump())


def open_run(folder: Path) -> Run:
    path = folder / "settings.yaml"
    if not path.is_file():
        raise FlappyError(f"{folder} is not a run's folder: it has no settings.yaml")
    if (folder / "points.csv").exists():
        raise FlappyError(
            f"{folder} is a sweep, which keeps only points.csv; train one point of it with --set"
        )
    stored = read_yaml(path)
    if not isinstance(stored, dict) or str(stored.get("family")) not in FAMILIES:
        raise FlappyError(f"{path} does not hold a run's settings")
    require_format(stored, path)
    values = {key: value for key, value in stored.items() if key not in ("format", "family")}
    return Run(folder, resolve(stored["family"], [(f"{path}: ", values)]))


def open_seed(path: str | os.PathLike[str]) -> Seed:
    """A seed's folder, or of a run's the median seed, or the nearest whose network is there."""
    folder = Path(path)
    if not folder.is_dir():
        raise FlappyError(f"{folder} is not a folder")
    if (folder / "settings.yaml").is_file():
        run = open_run(folder)
        seeds = [folder / seed_name(seed) for seed in run.seeds_from_the_middle]
        chosen = next(filter(holds_its_network, seeds), seeds[0])
        return Seed(run, chosen, stands_in=chosen != seeds[0])
    return Seed(open_run(folder.resolve().parent), folder)


def holds_its_network(seed_folder: Path) -> bool:
    """Git restores a run's settings but not its ignored policies, which may then be a variant's."""
    policy, digest = seed_folder / "policy.keras", seed_folder / "policy.sha256"
    return policy.is_file() and (
        not digest.exists()
        or digest.read_bytes().strip() == sha256(policy.read_bytes()).hexdigest().encode()
    )


def _read_tally(path: Path) -> Tally:
    try:
        return Tally(**json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        raise FlappyError(f"{path} is damaged; train the run again") from None
