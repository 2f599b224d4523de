"""One seed's training, as a message to a worker."""

from dataclasses import dataclass, field
from pathlib import Path

from flappylab.runs.origin import Fingerprint, Origin
from flappylab.settings.common import Settings
from flappylab.settings.inputs import Inputs


@dataclass(frozen=True)
class Job:
    settings: Settings
    seed: int = 0
    inputs: Inputs = field(default_factory=Inputs)
    fingerprint: Fingerprint | None = None  # without one, none of its work is kept
    outline_only: bool = False  # as for a sweep
    fresh: bool = False  # it discards its checkpoints
    may_adopt: bool = True  # a checkpoint of format 1
    adopts: Path | None = None  # a folder of format 1 checkpoints, which the user vouches for

    @property
    def origin(self) -> Origin:
        return Origin(self.settings, self.inputs.digest, self.fingerprint or {})
