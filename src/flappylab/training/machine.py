"""The machine that trains a seed."""

import platform
from functools import cache
from typing import Any

import cpuinfo

from flappylab.training.source import library_versions

VECTOR_UNITS = ("avx512f", "avx2", "asimd")  # the widest decides the order of TensorFlow's sums
ARITHMETIC_LIBRARIES = ("tensorflow", "keras", "numpy", "numba")


@cache
def describe_machine() -> dict[str, Any]:
    cpu, versions = cpuinfo.get_cpu_info(), library_versions()
    vectors = next((unit for unit in VECTOR_UNITS if unit in cpu.get("flags", ())), "")
    return {
        "cpu": cpu.get("brand_raw", platform.machine()),
        "cpu_kind": f"{cpu.get('vendor_id_raw', platform.machine())} {vectors}".strip(),
        "python": platform.python_version(),
        **{library: versions[library] for library in ARITHMETIC_LIBRARIES},
    }
