"""The files that an experiment's settings name, as a worker on any machine gets them."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from flappylab.game.course import RANDOM_COURSE, Course


@dataclass(frozen=True)
class Inputs:
    course: Course = field(default_factory=lambda: RANDOM_COURSE)
    code: dict[Path, str] = field(default_factory=dict)  # the user's own; the first is the trainer

    @property
    def digest(self) -> str:
        """Empty if there are none."""
        content = self.course.tobytes() + "\0".join(self.code.values()).encode()
        return hashlib.sha256(content).hexdigest() if content else ""
