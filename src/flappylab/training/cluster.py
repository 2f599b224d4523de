"""Workers on a Dask cluster."""

import logging
import sys
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from typing import Any

from flappylab.errors import FlappyError, say
from flappylab.training.context import Context
from flappylab.training.source import source_digest

CONNECT_SECONDS = 3


class RemoteContext(Context):
    """It is made anew on the worker, with that machine's store and source."""

    def __init__(self, callers_source: str | None = None) -> None:
        super().__init__()
        self._callers_source = callers_source

    def __reduce__(self) -> Any:
        return RemoteContext, (self._callers_source or source_digest(),)

    def report(self, share: float, status: str | float) -> None:
        from distributed import get_worker

        worker = get_worker()
        if self._callers_source not in (None, source_digest()):
            raise FlappyError(
                f"the worker {worker.address} has another version of flappylab, or other edits; "
                "install the same source on every machine, and start the workers again"
            )
        # Dask cannot stop a running task, but marks one that nobody waits for.
        if worker.state.tasks[worker.get_current_task()].state == "cancelled":
            raise FlappyError("stopped, as its caller has gone")
        super().report(share, status)

    def say(self, notice: str) -> None:
        import distributed

        self.report(0, "starting")
        distributed.print(notice, file=sys.stderr)


@contextmanager
def connect(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm.core import CommClosedError
    except ImportError:
        raise FlappyError('--scheduler needs Dask: pip install "dask[distributed]"') from None
    for name in list(logging.root.manager.loggerDict):  # our own errors tell what went wrong
        if name.startswith(("distributed", "tornado")):
            logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError, ValueError:
        raise FlappyError(f"no Dask scheduler answers at {address}") from None
    with client:
        if not client.nthreads():
            say(f"Waiting for a worker to join {address}")
        try:
            yield client.get_executor(pure=False)
        except KilledWorker:
            raise FlappyError(
                "workers keep dying on one seed, perhaps for lack of memory"
            ) from None
        except CancelledError, CommClosedError:
            raise FlappyError(
                f"the scheduler at {address} has gone; run the command again to continue"
            ) from None
