"""Ending with the process that started this one."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

import psutil


def when_gone(process: psutil.Process, act: Callable[[], object]) -> None:
    """Act from a thread as soon as the process has ended, even by SIGKILL."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.25)
        act()

    threading.Thread(target=watch, daemon=True).start()
