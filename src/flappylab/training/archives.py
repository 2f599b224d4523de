"""Checkpoints and finished seeds on disk: a zip of arrays, so that loading one never runs code."""

import zipfile
from compression.zstd import ZstdError
from pathlib import Path

import numpy as np

from flappylab.errors import FlappyError, say
from flappylab.files import staged_file
from flappylab.state import Snapshot

FORMAT = 2


def write_archive(path: Path, snapshot: Snapshot) -> None:
    """Zstandard finds the pipes that recur from frame to frame, at several times zlib's speed."""
    with staged_file(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_ZSTANDARD) as archive:
        for part, arrays in (snapshot | {"store": {"format": np.array(FORMAT)}}).items():
            for name, array in arrays.items():
                with archive.open(f"{part}/{name}.npy", "w", force_zip64=True) as member:
                    np.lib.format.write_array(member, array, allow_pickle=False)


def read_archive(path: Path, prefix: str = "") -> Snapshot | None:
    """The arrays whose names begin so. A damaged file is named, set aside, and gives None."""
    snapshot: Snapshot = {}
    try:
        with zipfile.ZipFile(path) as archive:
            for member in archive.namelist():
                if member.startswith((prefix, "store/")):
                    part, name = member.removesuffix(".npy").split("/")
                    with archive.open(member) as data:
                        snapshot.setdefault(part, {})[name] = np.lib.format.read_array(data)
        version = snapshot.pop("store")["format"]
    except zipfile.BadZipFile, ZstdError, ValueError, EOFError, KeyError, NotImplementedError:
        path.replace(path.with_suffix(".damaged"))
        say(f"{path} is damaged; going on from the last good state before it")
        return None
    if version > FORMAT:
        raise FlappyError(f"{path} has format {version}, but this flappylab reads up to {FORMAT}")
    return snapshot
