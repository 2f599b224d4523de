"""The arrays in a policy.keras. Keras is not involved, so that reading one cannot run code."""

import io
import zipfile
from collections import Counter

import h5py
import numpy as np
from numpy.typing import NDArray


class WeightsFile:
    def __init__(self, data: bytes) -> None:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            self._file = h5py.File(io.BytesIO(archive.read("model.weights.h5")))
        self._read: Counter[str] = Counter()

    def next_layer(self, kind: str, *shapes: tuple[int, ...]) -> list[NDArray[np.float32]]:
        """The arrays of the next layer of this kind. Compiled code relies on their shapes."""
        name = f"{kind}_{self._read[kind]}".removesuffix("_0")
        self._read[kind] += 1
        stored = [self._file[f"layers/{name}/vars/{index}"] for index in range(len(shapes))]
        if (found := tuple(array.shape for array in stored)) != shapes:
            raise ValueError(f"layer {name} has shapes {found}, not {shapes}")
        return [np.asarray(array, np.float32) for array in stored]
