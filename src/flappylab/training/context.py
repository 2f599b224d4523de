"""What a task gets from the worker that runs it."""

import json
import time
from dataclasses import dataclass, field
from pathlib import Path

from flappylab.runs.project import store_in

REPORT_SECONDS = 0.2


@dataclass
class Context:
    store: Path = field(default_factory=lambda: store_in(Path()))
    threads: int = 1
    progress_file: Path | None = None  # which the progress bar reads
    notices: list[str] = field(default_factory=list)
    _due: float = 0

    def is_report_due(self) -> bool:
        return time.monotonic() > self._due

    def report(self, share: float, status: str | float) -> None:
        """How far the task is, and its recent score or what it is doing."""
        self._due = time.monotonic() + REPORT_SECONDS
        if self.progress_file:
            partial = self.progress_file.with_suffix(".partial")
            partial.write_text(json.dumps([share, status, self.notices]))
            partial.replace(self.progress_file)

    def say(self, notice: str) -> None:
        """The user sees each text once, however many tasks say it."""
        self.notices.append(notice)
        self.report(0, "starting")
