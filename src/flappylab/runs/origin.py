"""What made a seed: settings, input files and code. Equal origins give equal results."""

import hashlib
import json
import math
from typing import NamedTuple

from flappylab.settings.common import Settings

Fingerprint = dict[str, list[float]]  # of the code; training/miniature.py computes it
# How far another CPU's rounding may move each part. The other parts must be equal.
TOLERANCES = {"game": 1e-6, "probe": 1e-9, "learning": 2e-4}
OUTLINE = "outline"  # the part that only a sweep has
SEED_KEYS = {"seeds", "first_seed", "gap_tops"}  # the course counts by its content


class Origin(NamedTuple):
    settings: Settings
    inputs: str  # their digest
    fingerprint: Fingerprint

    @property
    def training_key(self) -> str:
        """A checkpoint serves any number of steps, and any size of final evaluation."""
        values = self.settings.model_dump(exclude=SEED_KEYS | {"steps"}, exclude_defaults=True)
        values["evaluation"] = (values.get("evaluation") or {}).get("epsilon")
        return digest_of([self.settings.family, values, self.inputs])

    @property
    def result_key(self) -> str:
        values = self.settings.model_dump(exclude=SEED_KEYS, exclude_defaults=True)
        return digest_of([self.settings.family, values, self.inputs])

    def serves(self, wanted: Origin) -> bool:
        """Whether its seeds will do. A whole seed serves a sweep too, which keeps only outlines."""
        return (
            self.result_key == wanted.result_key
            and trains_alike(self.fingerprint, wanted.fingerprint)
            and self.fingerprint.get(OUTLINE) in (None, wanted.fingerprint.get(OUTLINE))
        )

    def with_numbers_of(self, known: Fingerprint) -> Origin:
        """Known numbers stand in for those that merely agree, so that no file changes."""
        parts = {part: known[part] for part in self.fingerprint if part != OUTLINE}
        return self._replace(fingerprint=self.fingerprint | parts)


def trains_alike(a: Fingerprint, b: Fingerprint) -> bool:
    return agree(a | {OUTLINE: []}, b | {OUTLINE: []})


def agree(a: Fingerprint, b: Fingerprint) -> bool:
    return a.keys() == b.keys() and all(
        len(a[part]) == len(b[part])
        and all(
            math.isclose(x, y, rel_tol=TOLERANCES.get(part, 0), abs_tol=1e-12)
            for x, y in zip(a[part], b[part], strict=True)
        )
        for part in a
    )


def digest_of(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:12]
