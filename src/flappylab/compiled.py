"""Numba compilation with a cache that cannot go stale."""

import hashlib
import os
import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

import numba
from platformdirs import user_cache_path

SOURCE = Path(__file__).parents[1]
_IMPORT = re.compile(r"^from (flappylab[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def compiled[Function: Callable[..., object]](function: Function) -> Function:
    """Compile without fastmath, which would break bit-exactness. Callers inline the result."""
    return _compile(function)


def in_place[Function: Callable[..., object]](function: Function) -> Function:
    """For code that allocates nothing: it is spared counting references to its arrays."""
    return _compile(function, _nrt=False)


def bound(function: Any, *arguments: object) -> Callable[[], Any]:
    """A compiled function with all its arguments. A call is spared the look at their types."""
    return partial(function.compile(tuple(map(numba.typeof, arguments))), *arguments)


def _compile[Function: Callable[..., object]](function: Function, **options: Any) -> Function:
    users_folder = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    folder = Path(users_folder or _cache_root(), f"numba-{_digest(function.__module__)}")
    numba.config.CACHE_DIR = str(folder)  # type: ignore[attr-defined]
    try:
        jit = numba.njit(cache=True, nogil=True, error_model="numpy", forceinline=True, **options)
        return cast(Function, jit(function))
    finally:
        numba.config.CACHE_DIR = users_folder  # type: ignore[attr-defined]


def _cache_root() -> Path:
    package = Path(__file__).parent
    return package / "__pycache__" if os.access(package, os.W_OK) else user_cache_path("flappylab")


@cache
def _digest(module: str) -> str:
    """Numba checks only a function's own file, so this covers all that the file imports."""
    path = SOURCE.joinpath(*module.split(".")).with_suffix(".py")
    if not path.is_file():  # a package, or a name inside a module
        return ""
    text = path.read_text(encoding="utf-8")
    imported = [
        name
        for parent, names in _IMPORT.findall(text)
        for name in (parent, *(f"{parent}.{child}" for child in re.findall(r"\w+", names)))
    ]
    parts = [text, str(numba.config.BOUNDSCHECK), *map(_digest, imported)]  # type: ignore[attr-defined]
    return hashlib.sha256("".join(parts).encode()).hexdigest()[:16]
