"""Files as bytes, which a worker can send from any machine, and writing one safely."""

import csv
import io
import json
import os
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from flappylab.errors import FlappyError

Files = dict[str, bytes]


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def json_bytes(data: object) -> bytes:
    return (json.dumps(data, indent=1) + "\n").encode()


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError:
        raise damaged(path) from None


def damaged(path: Path) -> FlappyError:
    return FlappyError(f"{path} is damaged or cut short; restore it from Git, or make it again")


def npz_bytes(**arrays: NDArray[Any]) -> bytes:
    """Compressed with bzip2, whose bytes are the same everywhere; zlib's builds differ."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_BZIP2) as members:
        for name, array in arrays.items():
            with members.open(f"{name}.npy", "w") as member:
                np.save(member, array)
    return archive.getvalue()


@contextmanager
def staged_file(path: Path) -> Iterator[IO[bytes]]:
    """A file to write. It takes the path's place only if the block succeeds."""
    if path.is_dir():
        raise FlappyError(f"{path} is a folder; name a file")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial-{os.getpid()}-{path.name}")
    try:
        with naming_errors(path), partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_file(path: Path, data: bytes) -> None:
    with staged_file(path) as file:
        file.write(data)


@contextmanager
def naming_errors(path: Path) -> Iterator[None]:
    """A full disk raises an error without a file's name."""
    try:
        yield
    except OSError as error:
        if error.filename is None and error.errno:
            error.filename = str(path)
        raise
