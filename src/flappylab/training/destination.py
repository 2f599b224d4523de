"""Where a run goes if the user names no folder."""

import re
from pathlib import Path

from flappylab.errors import FlappyError, say
from flappylab.runs.folder import open_run
from flappylab.runs.origin import digest_of
from flappylab.runs.project import Project
from flappylab.settings.common import Settings
from flappylab.settings.experiment import Experiment
from flappylab.settings.layers import differences, stored_form

LONGEST_NAME = 80


def destination(experiment: Experiment, listed: Experiment, project: Project) -> Path:
    """Never over a run of other settings. `listed` is the experiment without its overrides."""
    usual = project.runs / experiment.name
    if not (usual / "settings.yaml").is_file():
        return usual
    run = open_run(usual)
    if len(run.points) == len(experiment.points) and all(
        map(_extends, experiment.points, run.points, strict=True)
    ):
        return usual
    if experiment.points == listed.points:
        changed = differences(run.settings, experiment.settings).items()
        how = "; ".join(f"{key} is {there}, not {here}" for key, (there, here) in changed)
        raise FlappyError(
            f"{usual} holds a run of other settings ({how or 'other points'}). "
            f"To replace it, add --out {usual}"
        )
    folder = project.root / "runs" / _variant_name(experiment, listed)
    say(f"{usual} holds a run of other settings, so this one goes to {folder}")
    return folder


def _extends(ours: Settings, theirs: Settings | None) -> bool:
    """Whether it is the same, but perhaps with more seeds."""
    return bool(
        theirs and ours.seeds >= theirs.seeds and set(differences(ours, theirs)) <= {"seeds"}
    )


def _variant_name(experiment: Experiment, listed: Experiment) -> str:
    changed = differences(*experiment.points, listed.settings).items()
    words = [f"{key}={'+'.join(dict.fromkeys(values[:-1]))}" for key, values in changed]
    name = ",".join([experiment.name, *words])
    if len(name) <= LONGEST_NAME and not experiment.is_sweep and re.fullmatch(r"[\w.,=+-]+", name):
        return name
    return f"{experiment.name}-{digest_of(list(map(stored_form, experiment.points)))[:8]}"
