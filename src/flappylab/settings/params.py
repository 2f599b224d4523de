"""params.yaml: defaults for each family of agents, and experiments that override them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from flappylab.errors import FlappyError
from flappylab.game.course import Course, make_course
from flappylab.settings.families import FAMILIES, Settings
from flappylab.settings.layers import Layer, Tree, parse_assignments, resolve
from flappylab.settings.messages import nearest
from flappylab.settings.sweeps import resolve_points
from flappylab.settings.yaml_text import read_yaml

FORMAT = 1
NAME = re.compile(r"\w[\w%&$+-]{0,63}")
# Each section's family. All but `tabular` are slow: their results are kept in Git.
SECTIONS = {
    "tabular": "tabular",
    "pixels": "pixels",
    "gym": "gym",
    "pqn": "pqn",
    "tabular_slow": "tabular",
}


@dataclass(frozen=True)
class Experiment:
    name: str
    description: str
    section: str
    in_pipeline: bool
    policy_in_git: bool | int  # the median seed's, none, or that of the seed with this number
    layers: tuple[Layer, ...]
    points: list[Settings]
    base: Path  # of a relative `gap_tops`

    @property
    def settings(self) -> Settings:
        """A sweep's first point."""
        return self.points[0]

    @property
    def is_sweep(self) -> bool:
        return len(self.points) > 1

    def course_file(self, point: Settings) -> Path | None:
        return None if point.gap_tops is None else self.base / Path(point.gap_tops).expanduser()

    def courses(self) -> list[Course]:
        """One for each point."""
        files = [self.course_file(point) for point in self.points]
        read = {file: make_course(file, self.settings.valid_gap_tops) for file in set(files)}
        return [read[file] for file in files]

    def with_overrides(self, assignments: Sequence[str]) -> "Experiment":
        """Apply `--set KEY=VALUE` options."""
        overrides = parse_assignments(assignments)
        layers = (*self.layers, ("--set ", overrides))
        points = resolve_points(self.settings.family, layers)
        base = Path() if "gap_tops" in overrides else self.base
        return replace(self, layers=layers, points=points, base=base)


def read_experiments(path: Path) -> dict[str, Experiment]:
    document = _section(read_yaml(path), str(path), ["format", "defaults", *SECTIONS, "on_request"])
    if not document:  # as a failed save leaves it; `prune` would take every run for removed
        raise FlappyError(f"{path} is empty; `flappylab init DIR` writes a new one")
    require_format(document, path)
    defaults = _section(document.get("defaults"), "defaults", list(FAMILIES))
    on_request = _section(document.get("on_request"), "on_request", list(SECTIONS))
    experiments: dict[str, Experiment] = {}
    for section, family in SECTIONS.items():
        base = (f"defaults.{family}.", _section(defaults.get(family), f"defaults.{family}"))
        if family in defaults:
            resolve(family, [base])
        for place, group in ((section, document), (f"on_request.{section}", on_request)):
            for name, entry in _section(group.get(section), place).items():
                _check_name(name, place, experiments)
                own = dict(_section(entry, f"{place}.{name}"))
                description = str(own.pop("description", None) or "")
                policy_in_git = own.pop("policy_in_git", True)
                layers = (base, (f"{place}.{name}.", own))
                experiments[name] = Experiment(
                    name=name,
                    description=description,
                    section=section,
                    in_pipeline=group is document,
                    policy_in_git=policy_in_git,
                    layers=layers,
                    points=resolve_points(family, layers),
                    base=path.parent,
                )
                _check_policy_in_git(experiments[name], f"{place}.{name}.policy_in_git")
    return experiments


def _check_policy_in_git(experiment: Experiment, place: str) -> None:
    choice, seeds = experiment.policy_in_git, experiment.settings.seed_numbers
    if choice is not True and experiment.settings.family == "tabular":
        raise FlappyError(f"{place}: applies only to networks")
    if not (isinstance(choice, bool) or (isinstance(choice, int) and choice in seeds)):
        raise FlappyError(f"{place}: write true, false or a seed from {seeds[0]} to {seeds[-1]}")


def require_format(document: Tree, path: Path) -> None:
    if document.get("format", FORMAT) != FORMAT:
        raise FlappyError(
            f"{path}: format is {document['format']!r}, but this flappylab reads format {FORMAT}"
        )


def _section(value: object, place: str, keys: list[str] | None = None) -> Tree:
    if value is None:
        return {}
    if not isinstance(value, dict):
        raise FlappyError(f"{place}: should hold `key: value` lines, not {str(value)[:40]!r}")
    for key in value:
        if keys is not None and key not in keys:
            raise FlappyError(f"{place}: unknown key {key}; {nearest(key, keys)}")
    return value


def _check_name(name: object, place: str, taken: dict[str, Experiment]) -> None:
    if not isinstance(name, str) or not NAME.fullmatch(name):
        raise FlappyError(
            f"{place}: {name!r} cannot name an experiment; "
            "use text of up to 64 letters, digits and _ - + % & $"
        )
    if name.casefold() in map(str.casefold, taken):  # some file systems ignore case
        raise FlappyError(f"{place}.{name}: another experiment has this name")
