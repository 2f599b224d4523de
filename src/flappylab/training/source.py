"""Digests of the code that training runs."""

import hashlib
from functools import cache
from importlib.metadata import version

from flappylab.runs.project import PACKAGE

FOLDERS = ("agents", "exact", "game", "runs", "settings", "training")
LIBRARIES = (
    "flappy-bird-gymnasium",
    "keras",
    "numba",
    "numpy",
    "scikit-image",
    "scipy",
    "tensorflow",
)


@cache
def source_digest() -> str:
    paths = [
        *PACKAGE.glob("*.py"),
        *(p for name in FOLDERS for p in PACKAGE.glob(f"{name}/**/*.py")),
    ]
    texts = sorted(path.read_text(encoding="utf-8") for path in paths)
    return hashlib.sha256("".join(texts).encode()).hexdigest()


@cache
def library_versions() -> dict[str, str]:
    return {library: version(library) for library in LIBRARIES}
