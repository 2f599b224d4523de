"""One entry of params.yaml: its settings, or a sweep's, and how it is kept and compared."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from flappylab.errors import FlappyError
from flappylab.game.course import make_course
from flappylab.settings.common import Models, Settings
from flappylab.settings.inputs import Inputs
from flappylab.settings.layers import Layer, parse_assignments, place_of, plain, unflatten
from flappylab.settings.sweeps import resolve_points

QUICK_SECTION = "tabular"  # a fresh clone trains its experiments; the others' results are in Git


@dataclass(frozen=True)
class Experiment:
    name: str
    description: str
    section: str
    in_pipeline: bool
    policy_in_git: bool
    baseline: str | None
    models: Models
    layers: tuple[Layer, ...]
    points: list[Settings]
    folder: Path  # of params.yaml
    course_folder: Path  # of a relative `gap_tops`

    @property
    def settings(self) -> Settings:
        """A sweep's first point."""
        return self.points[0]

    @property
    def is_sweep(self) -> bool:
        return len(self.points) > 1

    @property
    def is_quick(self) -> bool:
        return self.section == QUICK_SECTION

    def course_path(self, point: Settings) -> Path | None:
        name = point.course_file
        return None if name is None else self.course_folder / Path(name).expanduser()

    def inputs(self) -> list[Inputs]:
        """One for each point."""
        wanted = [(self.course_path(point), point.setup.game.gap_tops) for point in self.points]
        courses = {key: make_course(*key) for key in set(wanted)}
        try:
            code = [point.read_code(self.folder) for point in self.points]
        except FlappyError as error:
            raise FlappyError(f"{place_of('trainer', self.layers)}: {error}") from None
        return [Inputs(courses[key], files) for key, files in zip(wanted, code, strict=True)]

    def with_overrides(self, overrides: Sequence[str] | Mapping[str, Any]) -> Experiment:
        """From `--set KEY=VALUE` options, or from values by dotted key."""
        layer = (
            ("overrides: ", unflatten(plain(dict(overrides))))
            if isinstance(overrides, Mapping)
            else ("--set ", parse_assignments(overrides))
        )
        layers = (*self.layers, layer)
        return replace(
            self,
            layers=layers,
            points=resolve_points(self.models, self.settings.family, layers),
            course_folder=Path() if "gap_tops" in layer[1] else self.course_folder,
        )
