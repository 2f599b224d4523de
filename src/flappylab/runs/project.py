"""A project: the folder that holds params.yaml, and the places in it."""

import os
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from flappylab.agents.families import MODELS
from flappylab.errors import FlappyError, nearest
from flappylab.settings.experiment import Experiment
from flappylab.settings.params import read_experiments

PACKAGE = Path(__file__).parents[1]
CHECKOUT = PACKAGE.parents[1]
SHIPPED = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else CHECKOUT
PUBLISHED = SHIPPED / "published"
STARTER = ("params.yaml", "experiments", "examples")  # what `init` writes


@dataclass(frozen=True)
class Project:
    params: Path

    @property
    def root(self) -> Path:
        return self.params.parent

    @property
    def results(self) -> Path:
        return self.root / "results"

    @property
    def runs(self) -> Path:
        return self.results / "runs"

    @property
    def store(self) -> Path:
        return store_in(self.root)

    @cached_property
    def experiments(self) -> dict[str, Experiment]:
        return read_experiments(self.params, MODELS)

    @property
    def pipeline(self) -> list[Experiment]:
        return [experiment for experiment in self.experiments.values() if experiment.in_pipeline]

    def experiment(self, name: str) -> Experiment:
        if name not in self.experiments:
            suggestion = nearest(name, self.experiments)
            raise FlappyError(f"{self.params} has no experiment {name}; {suggestion}")
        return self.experiments[name]


def find_project(params: str | os.PathLike[str] | None = None) -> Project:
    """The given file's; else the nearest at or above the working folder; else this checkout."""
    if params is not None:
        return Project(Path(params))
    for folder in (Path(), *Path.cwd().parents, CHECKOUT):
        if (folder / "params.yaml").is_file():
            return Project(folder / "params.yaml")
    raise FlappyError("no params.yaml here or above; `flappylab init DIR` starts a project")


def find_run(
    name_or_folder: str | os.PathLike[str], params: str | os.PathLike[str] | None = None
) -> Path:
    """A run's folder or a seed's, or that of the experiment with this name."""
    path = Path(name_or_folder)
    if (path / "settings.yaml").is_file() or (path / "final.json").is_file():
        return path
    if len(path.parts) != 1:
        raise FlappyError(f"{path} is neither a run's folder nor a seed's")
    project = find_project(params)
    folder = project.runs / project.experiment(path.name).name
    if not folder.is_dir():
        raise FlappyError(f"{path} is not trained yet; run `flappylab train {path}`")
    return folder


def store_in(root: Path) -> Path:
    """Where checkpoints and finished seeds are kept."""
    return Path(os.environ.get("FLAPPYLAB_STORE") or root / ".flappylab").absolute()


def start_project(folder: Path) -> None:
    for name in STARTER:
        if (folder / name).exists():
            raise FlappyError(f"{folder / name} exists already; nothing was written")
    folder.mkdir(parents=True, exist_ok=True)
    for name in STARTER:
        (shutil.copytree if (SHIPPED / name).is_dir() else shutil.copyfile)(
            SHIPPED / name, folder / name
        )
