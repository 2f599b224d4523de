"""Numba compilation with a cache that cannot go stale."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def _cache_folder() -> str:
    # Numba checks only a function's own file, so the folder's name covers all that it may call.
    package = Path(__file__).parent
    sources = [
        path for part in ("game", "agents", "exact") for path in package.glob(f"{part}/*.py")
    ]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources)))
    digest.update(str(numba.config.BOUNDSCHECK).encode())  # type: ignore[attr-defined]
    return str(package / "__pycache__" / f"numba-{digest.hexdigest()[:16]}")


_CACHE_FOLDER = _cache_folder()


def compiled(function: Function) -> Function:
    """Compile without fastmath, which would break bit-exactness. Callers inline the result."""
    return _compile(function)


def in_place(function: Function) -> Function:
    """For code that allocates nothing: it is spared counting references to its arrays."""
    return _compile(function, _nrt=False)


def _compile(function: Function, **options: Any) -> Function:
    users_folder = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    numba.config.CACHE_DIR = _CACHE_FOLDER  # type: ignore[attr-defined]
    try:
        jit = numba.njit(cache=True, nogil=True, error_model="numpy", forceinline=True, **options)
        return cast(Function, jit(function))
    finally:
        numba.config.CACHE_DIR = users_folder  # type: ignore[attr-defined]
