"""Reading a stored policy. Only arrays are read, so a file can never run code."""

from __future__ import annotations

import zipfile
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from flappylab.agents.families import family_of
from flappylab.errors import FlappyError, say
from flappylab.runs.folder import NETWORK, NETWORK_DIGEST, Run, network_in, open_run, seed_name

if TYPE_CHECKING:  # it needs Numba
    from flappylab.agents.policy import Policy


class Seed(NamedTuple):
    run: Run
    folder: Path

    @property
    def number(self) -> int:
        digits = self.folder.resolve().name.removeprefix("seed_")
        return int(digits) if digits.isdecimal() else 0


def open_seed(folder: Path) -> Seed:
    """A seed's folder; or of a run's, the median seed."""
    if not (folder / "settings.yaml").is_file():
        return Seed(open_run(folder.resolve().parent), folder)
    run = open_run(folder)
    if run.is_sweep:
        raise FlappyError(f"{folder} is a sweep, which keeps no policy; train one point with --set")
    seeds = [Seed(run, folder / seed_name(number)) for number in run.seeds_from_the_middle]
    # After `seeds` was raised in a fresh clone, the median may be a seed whose network Git lacks.
    chosen = next((seed for seed in seeds if network_in(seed.folder)), seeds[0])
    if chosen is not seeds[0]:
        say(f"{run.name}: the median seed's network is not here; seed {chosen.number} plays")
    return chosen


def read_policy(seed: Seed) -> Policy:
    family = family_of(seed.run.settings)
    if family.policy_file is None:
        raise FlappyError(
            f"{seed.run.name} stores no policy, as loading a function would run code. "
            "Save it in your trainer, and name your own loader as FILE.py:FUNCTION"
        )
    if not (path := seed.folder / family.policy_file).is_file():
        raise FlappyError(
            f"{path} is missing. Git does not hold every seed's network; "
            "`flappylab train --fresh` makes them all"
        )
    try:
        if not (data := network_in(seed.folder) if path.name == NETWORK else path.read_bytes()):
            raise ValueError(f"it is empty, or does not match {NETWORK_DIGEST}")
        return family.read_policy(seed.run.settings, data)
    except (zipfile.BadZipFile, OSError, ValueError, EOFError, KeyError) as error:
        reason = str(error).strip().split("\n")[0]
        raise FlappyError(f"{path} is damaged, or is not this run's policy: {reason}") from None
