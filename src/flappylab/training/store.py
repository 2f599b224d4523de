"""Checkpoints and finished seeds, kept beside the pipeline so that DVC leaves them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from flappylab.errors import FlappyError
from flappylab.files import Files, json_bytes, read_json, write_file
from flappylab.runs.folder import seed_name
from flappylab.runs.origin import OUTLINE, Fingerprint, Origin, digest_of, trains_alike
from flappylab.settings.layers import stored_form
from flappylab.state import Snapshot
from flappylab.training.archives import read_archive, write_archive

CHECKPOINTS_KEPT = 2  # the older one stands in if the newer is damaged
LOCK_SECONDS = 10  # a cluster's worker takes a moment to notice that it was stopped


class Shelf:
    """The store's folder for one set of training settings, and code that computes the same."""

    def __init__(self, store: Path, origin: Origin) -> None:
        self.origin, self.fingerprint = origin, origin.fingerprint
        self.folder = store / f"{origin.training_key}-{digest_of(origin.fingerprint)[:6]}"
        self.by_other_code: list[Path] = []
        for label in sorted(store.glob(f"{origin.training_key}-*/label.json")):
            fingerprint: Fingerprint = read_json(label)["fingerprint"]
            if trains_alike(fingerprint, origin.fingerprint):
                self.folder, self.fingerprint = label.parent, fingerprint
                break
            self.by_other_code.append(label.parent)

    def checkpoints(self, seed: int) -> dict[int, Path]:
        """By step, newest first. Those past the budget belong to a longer run."""
        found = checkpoints_in(self.folder / seed_name(seed))
        budget = self.origin.settings.step_budget or 0
        return {steps: path for steps, path in found.items() if steps <= budget}

    def latest_checkpoint(self, seed: int) -> Snapshot | None:
        return next(filter(None, map(read_archive, self.checkpoints(seed).values())), None)

    def save_checkpoint(self, seed: int, steps: int, snapshot: Snapshot, logs: Files) -> None:
        """The logs so far go where a user can read them."""
        folder = self._labelled() / seed_name(seed)
        write_archive(folder / f"checkpoint-{steps}.zip", snapshot)
        earlier = [path for at, path in self.checkpoints(seed).items() if at <= steps]
        for old in earlier[CHECKPOINTS_KEPT:]:
            old.unlink()
        for name, data in logs.items():
            write_file(folder / name, data)

    def finished_paths(self, seed: int) -> list[Path]:
        """Where this seed is saved; and for a sweep, where a whole one that serves may be."""
        whole, outline = self.origin.result_key, self.origin.fingerprint.get(OUTLINE)
        keys = [whole] if outline is None else [f"{whole}-{digest_of(outline)[:6]}", whole]
        return [self.folder / seed_name(seed) / f"finished-{key}.zip" for key in keys]

    def finished(self, seed: int) -> Files | None:
        for stored in map(read_archive, filter(Path.exists, self.finished_paths(seed))):
            if stored:
                return {name: data.tobytes() for name, data in stored["files"].items()}
        return None

    def discard(self, seed: int) -> None:
        """All that this run could reuse of the seed. A longer run's checkpoints stay."""
        for path in (*self.checkpoints(seed).values(), *self.finished_paths(seed)):
            path.unlink(missing_ok=True)

    @property
    def fresh_start(self) -> Path:
        """It exists while a fresh start is unfinished, so that repeating the command resumes it."""
        return self.folder / f"fresh-{self.origin.result_key}"

    def save_finished(self, seed: int, files: Files) -> None:
        self._labelled()
        arrays = {name: np.frombuffer(data, np.uint8) for name, data in files.items()}
        write_archive(self.finished_paths(seed)[0], {"files": arrays})

    @contextmanager
    def held(self, seed: int) -> Iterator[None]:
        """So that no other process trains this seed meanwhile."""
        folder = self.folder / seed_name(seed)
        try:
            with FileLock(self._labelled() / f"{folder.name}.lock", timeout=LOCK_SECONDS):
                for leftover in folder.glob(".partial-*"):
                    leftover.unlink()
                yield
        except Timeout:
            raise FlappyError(f"another process is training these settings in {folder}") from None
        except OSError as error:
            raise FlappyError(
                f"cannot write to {folder}: {error.strerror or error}. Earlier checkpoints are "
                "intact; make room and run the command again to continue"
            ) from None

    def _labelled(self) -> Path:
        if not (label := self.folder / "label.json").exists():
            settings = stored_form(self.origin.settings)  # for a person who looks into the store
            write_file(label, json_bytes({"settings": settings, "fingerprint": self.fingerprint}))
        return self.folder


def checkpoints_in(folder: Path, suffix: str = "zip") -> dict[int, Path]:
    """By step, newest first."""
    paths = {int(path.stem.split("-")[1]): path for path in folder.glob(f"checkpoint-*.{suffix}")}
    return dict(sorted(paths.items(), reverse=True))
