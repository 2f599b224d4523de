"""What a checkpoint can hold."""

from typing import Any, ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]
Snapshot = dict[str, Arrays]  # by part


class Stateful(Protocol):
    def snapshot(self) -> Arrays: ...
    def restore(self, snapshot: Arrays) -> None: ...


class SavedAttributes:
    """Stateful by its named attributes, which are arrays, lists or numbers."""

    saved: ClassVar[tuple[str, ...]] = ()

    def snapshot(self) -> Arrays:
        return {name: np.asarray(getattr(self, name)) for name in self.saved}

    def restore(self, snapshot: Arrays) -> None:
        for name in self.saved:
            stored, now = snapshot[name], getattr(self, name)
            if isinstance(now, np.ndarray) and stored.shape != now.shape:
                raise ValueError(f"{name} has shape {stored.shape}, not {now.shape}")
            setattr(self, name, stored if isinstance(now, np.ndarray) else stored.tolist())


class SavedInPlace:
    """Stateful by arrays that belong to something else."""

    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays

    def snapshot(self) -> Arrays:
        return self._arrays

    def restore(self, snapshot: Arrays) -> None:
        for name, array in self._arrays.items():
            array[:] = snapshot[name]
