"""Rates in fresh processes that are held to given cores, and the cost of whole commands."""

import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import loky

from flappylab.runs.project import Project
from flappylab.training.workers import WORKER_ENVIRONMENT

ROOT = Path(__file__).parents[1]
CORES = sorted(os.sched_getaffinity(0))[:2]
ONE_CORE, BOTH_CORES, ONE_A_CORE = [CORES[:1]], [CORES], [[core] for core in CORES]

Work = Callable[[], float]  # does some work, and returns how much


def settings_of(name: str, *assignments: str) -> Any:
    return Project(ROOT / "params.yaml").experiment(name).with_overrides(assignments).settings


def rate(
    prepare: Callable[..., Work],
    *arguments: object,
    places: Sequence[Sequence[int]] = ONE_CORE,
    seconds: float = 3,
) -> float:
    """Work a second, summed over one process for each place. All start together, once warm.

    The peers get the allocator settings of our workers too.
    """
    with (
        multiprocessing.get_context("spawn").Manager() as manager,
        loky.ProcessPoolExecutor(len(places), env=WORKER_ENVIRONMENT) as pool,
    ):
        warm = manager.Barrier(len(places))
        rates = [pool.submit(_rate, prepare, arguments, cores, warm, seconds) for cores in places]
        return sum(future.result() for future in rates)


def threads() -> int:
    return len(os.sched_getaffinity(0))


def command(*arguments: object, cwd: Path) -> tuple[float, float]:
    """A flappylab command's wall seconds, and the peak MB of its largest process."""
    return program(sys.executable, "-m", "flappylab", *arguments, cwd=cwd)


def program(*arguments: object, cwd: Path) -> tuple[float, float]:
    start, quiet = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen(list(map(str, arguments)), cwd=cwd, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), process.args)
    return time.perf_counter() - start, usage.ru_maxrss / 1000


def _rate(
    prepare: Callable[..., Work], arguments: tuple, cores: Sequence[int], warm: Any, seconds: float
) -> float:
    os.sched_setaffinity(0, cores)
    work = prepare(*arguments)
    for _ in range(2):
        work()
    warm.wait(timeout=600)
    done, start = 0.0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        done += work()
    return done / elapsed
