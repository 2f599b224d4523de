"""results/assessments.json: each stored policy's exact score, or else a test on fresh pipes."""

import math
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from flappylab.agents.families import family_of
from flappylab.files import damaged, json_bytes, read_json, write_file
from flappylab.runs.folder import NETWORK, Run, network_in, seed_name
from flappylab.runs.origin import Origin, digest_of

FILE = "assessments.json"


class Assessment(NamedTuple):
    experiment: str
    seed: int
    never_crashes: bool = False
    exact_score: float | None = None  # None without one, or if play can go on for ever
    states: int | None = None  # None if there are too many
    retest: list[int] | None = None  # games, pipes, crashes

    @property
    def score(self) -> float | None:
        return math.inf if self.states and self.exact_score is None else self.exact_score


def stored_policies(run: Run) -> dict[int, tuple[str, bytes]]:
    """By seed: a key that stands for the policy and what made it, and the policy's file."""
    file = family_of(run.settings).policy_file
    if run.is_sweep or file is None:
        return {}
    made_by = Origin(run.settings, "", {}).result_key, [o.fingerprint for o in run.origins]
    found = {}
    for seed in run.settings.seed_numbers:
        folder = run.folder / seed_name(seed)
        if data := network_in(folder) if file == NETWORK else run.reader(seed)(file):
            found[seed] = digest_of([run.name, seed, made_by, sha256(data).hexdigest()]), data
    return found


def read_assessments(results: Path) -> tuple[list[float], dict[str, Assessment]]:
    """The fingerprint of the code that made them, and each by its policy's key."""
    if not (path := results / FILE).exists():
        return [], {}
    try:
        stored = read_json(path)
        return stored["fingerprint"], {k: Assessment(**v) for k, v in stored["policies"].items()}
    except KeyError, TypeError, AttributeError:
        raise damaged(path) from None


def write_assessments(
    results: Path, fingerprint: list[float], assessments: dict[str, Assessment]
) -> None:
    policies = {
        key: {name: value for name, value in one._asdict().items() if value is not None}
        for key, one in assessments.items()
    }
    write_file(results / FILE, json_bytes({"fingerprint": fingerprint, "policies": policies}))
