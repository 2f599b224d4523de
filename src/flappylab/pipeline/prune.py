"""Free the disk. Work that took long to make goes only when all is asked for."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from flappylab.runs.project import Project
from flappylab.runs.staging import foreign_file
from flappylab.settings.experiment import QUICK_SECTION
from flappylab.settings.yaml_text import read_yaml
from flappylab.training.fingerprints import CACHE
from flappylab.training.train import REPLACED

SHELF = re.compile("[0-9a-f]{12}-[0-9a-f]{6}|[0-9a-f]{16}")  # the second is of format 1


def prune(project: Project, everything: bool) -> Iterator[str]:
    """Yield a line on each thing that is deleted, and on what is kept."""
    kept = 0
    for path, is_costly in _candidates(project):
        if is_costly and not everything:
            kept += 1
        else:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
            yield f"Deleted {path}"
    if kept:
        yield f"Kept {kept} seeds and runs that took long to make; `prune --all` deletes them"


def _candidates(project: Project) -> Iterator[tuple[Path, bool]]:
    lock = project.root / "dvc.lock"  # it tells the pipeline's runs from those saved with --out
    for stage in read_yaml(lock)["stages"] if lock.exists() else {}:
        section, _, name = stage.partition("@")
        run = project.runs / name
        if name and name not in project.experiments and run.is_dir() and not foreign_file(run):
            yield run, section != QUICK_SECTION
    if (cache := project.store / CACHE).is_dir():
        yield cache, False
    yield from ((run, True) for run in sorted(project.store.glob(f"{REPLACED}/*/")))
    for seed in sorted(project.store.glob("*/seed_*/")):
        if SHELF.fullmatch(seed.parent.name):
            try:
                with FileLock(seed.with_suffix(".lock"), blocking=False):
                    yield from ((path, False) for path in seed.glob("*.damaged"))
                    yield seed, True
            except Timeout:  # it is in training
                continue
