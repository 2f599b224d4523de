"""The DVC process that runs this stage. DVC tells a stage nothing of how it was called."""

import os
import re
from pathlib import Path

import psutil


def calling_dvc() -> psutil.Process | None:
    if "DVC_ROOT" not in os.environ:
        return None
    parents = psutil.Process().parents()[:3]  # a shell or two may lie between
    return next(
        (p for p in parents if "dvc" in (Path(word).stem for word in p.cmdline()[:3])), None
    )


def is_forced() -> bool:
    dvc = calling_dvc()
    return bool(
        dvc and any(re.fullmatch(r"--force|-[a-zA-Z]*f[a-z]?", word) for word in dvc.cmdline())
    )
