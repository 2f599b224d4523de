"""Worker processes on this machine or on a Dask cluster, with a progress bar."""

import json
import os
import signal
import sys
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack, contextmanager
from pathlib import Path
from pkgutil import resolve_name
from statistics import median
from typing import Any, Self

import loky
import psutil
from tqdm import tqdm

from flappylab.errors import FlappyError, say
from flappylab.processes import when_gone
from flappylab.progress import progress_bar
from flappylab.training import cluster
from flappylab.training.context import REPORT_SECONDS, Context

WORKER_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Keep freed tensors' memory, in huge pages: mapping it anew costs a tenth of a DQN step.
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold=33554432"
    ":glibc.malloc.trim_threshold=268435456",
}


class Task:
    """A function of this package, as module:name, so that only workers import it and Numba."""

    def __init__(self, function: str, *arguments: object) -> None:
        self._function, self._arguments = function, arguments

    def __call__(self, context: Context) -> Any:
        context.report(0, "starting")
        return resolve_name(f"{__package__}.{self._function}")(*self._arguments, context)


class Workers(ExitStack):
    """They start when they are first needed, and are killed at the end of the `with` block."""

    def __init__(
        self, store: Path, count: int | None = None, scheduler: str | None = None, gpu: bool = True
    ) -> None:
        super().__init__()
        self.store, self.count, self.scheduler = store, count or loky.cpu_count(), scheduler
        self._environment = WORKER_ENVIRONMENT | ({} if gpu else {"CUDA_VISIBLE_DEVICES": "-1"})
        self._executors: dict[int, Executor] = {}
        self._said: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def run(self, tasks: Sequence[Task], label: str) -> Iterator[tuple[int, Future[Any]]]:
        """Yield each task's index and future as it finishes."""
        if not tasks:
            return
        count = min(self.count, len(tasks))
        executor, threads = self._executor(count), max(loky.cpu_count() // count, 1)
        scratch = self.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        files = [Path(scratch, f"{index}.json") for index in range(len(tasks))]
        pending = {
            executor.submit(task, cluster.RemoteContext() if self.scheduler else context): index
            for index, (task, file) in enumerate(zip(tasks, files, strict=True))
            for context in [Context(self.store, threads, file)]
        }
        bar = self.enter_context(progress_bar(label, len(tasks)))
        while pending:
            done = wait(pending, REPORT_SECONDS, FIRST_COMPLETED).done
            self._show(bar, [files[index] for index in pending.values()])
            for future in done:
                yield pending.pop(future), future
        self._show(bar, [])
        bar.close()

    def renew(self) -> None:
        """The next tasks get new processes."""
        while self._executors:
            self._executors.popitem()[1].shutdown()

    def _executor(self, count: int) -> Executor:
        if self.scheduler:
            count = 0
        if max(self._executors, default=-1) < count:
            pool = cluster.connect(self.scheduler) if self.scheduler else self._pool(count)
            self.renew()
            self._executors = {count: self.enter_context(pool)}
        return next(iter(self._executors.values()))

    @contextmanager
    def _pool(self, count: int) -> Iterator[Executor]:
        # loky replaces a worker that has grown, and takes TensorFlow or a replay for a leak.
        warnings.filterwarnings("ignore", "A worker was restarted", UserWarning)
        executor = loky.ProcessPoolExecutor(
            count, initializer=_start_worker, initargs=(os.getpid(),), env=self._environment
        )
        try:
            yield executor
        except BrokenExecutor:
            raise FlappyError(
                "a worker was killed, perhaps for lack of memory; try fewer --workers"
            ) from None
        finally:
            executor.shutdown(kill_workers=True)

    def _show(self, bar: tqdm, pending: list[Path]) -> None:
        running = [json.loads(file.read_text()) for file in pending if file.exists()]
        for notice in (notice for *_, notices in running for notice in notices):
            if notice not in self._said:
                self._said.add(notice)
                say(notice)
                bar.delay = 0  # the notice has drawn it, so it must be finished too
        done = bar.total - len(pending)
        scores = [status for _, status, _ in running if not isinstance(status, str)]
        parts = [f"{done}/{bar.total} done", *{s for _, s, _ in running if isinstance(s, str)}]
        parts += [f"score now {median(scores):.1f}"] if scores else []
        bar.set_postfix_str(", ".join(parts), refresh=False)
        bar.update(min(done + sum(share for share, *_ in running), bar.total) - bar.n)


def _start_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reacts to Ctrl-C for all
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    when_gone(psutil.Process(parent), lambda: os._exit(1))
