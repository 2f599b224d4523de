"""Replacing a run's folder: whole or not at all, and never over someone else's files."""

import glob
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from flappylab.errors import FlappyError

RUN_FILE = re.compile(
    r"settings\.yaml|checksums\.txt|origin\.json|\.gitignore|points\.(csv|json)|\.DS_Store|seed_\d+"
    r"(/((episodes|blocks|evaluation|training|checks|validation|practice)\.csv"
    r"|(final|machine)\.json|policy\.\w+))?"
)


@contextmanager
def staged_run(destination: Path) -> Iterator[Path]:
    """A folder to fill. It takes the destination's place only if the block succeeds."""
    destination = destination.resolve()
    _require_replaceable(destination)
    destination.parent.mkdir(parents=True, exist_ok=True)
    prefix = f".partial-{destination.name}."
    with _alone(destination.with_name(f"{prefix}lock"), destination):
        for left_by_a_kill in destination.parent.glob(glob.escape(prefix) + "?" * 8):
            shutil.rmtree(left_by_a_kill)
        with tempfile.TemporaryDirectory(prefix=prefix, dir=destination.parent) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            new.mkdir()
            yield new
            _require_replaceable(destination)
            try:
                if destination.exists():
                    destination.rename(old)
                new.rename(destination)
            finally:
                if old.exists() and not destination.exists():
                    old.rename(destination)


def foreign_file(folder: Path) -> str | None:
    """Something in the folder that no run wrote, if there is any."""
    settings, checksums = folder / "settings.yaml", folder / "checksums.txt"
    is_run = settings.is_file() and re.match(rb"format: \d+\s+family: ", settings.read_bytes())
    listed = checksums.read_bytes() if checksums.is_file() else b""
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if not (is_run and (RUN_FILE.fullmatch(name) or f"  {name}\n".encode() in listed)):
            return name
    return None


@contextmanager
def _alone(path: Path, destination: Path) -> Iterator[None]:
    try:
        lock = FileLock(path).acquire(blocking=False)
    except Timeout:
        raise FlappyError(f"another process is training into {destination}") from None
    with lock:
        try:
            yield
        finally:
            with suppress(OSError):  # Windows keeps an open file
                path.unlink()


def _require_replaceable(folder: Path) -> None:
    if not folder.exists():
        return
    if not folder.is_dir() or folder == Path.cwd():
        what = "the working folder" if folder.is_dir() else "a file"
        raise FlappyError(f"--out: {folder} is {what}; name a new folder or an earlier run's")
    if (foreign := foreign_file(folder)) is not None:
        raise FlappyError(
            f"{folder} holds {foreign}, which is not part of a run; "
            "move it away, or choose another folder with --out"
        )
