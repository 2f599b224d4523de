"""The small files that training stages depend on, in place of params.yaml and the source."""

from pathlib import Path

from flappylab.errors import FlappyError
from flappylab.files import json_bytes, read_json
from flappylab.runs.origin import Fingerprint, agree
from flappylab.runs.project import Project
from flappylab.settings.experiment import Experiment
from flappylab.settings.inputs import Inputs
from flappylab.settings.layers import place_of
from flappylab.settings.yaml_text import yaml_text
from flappylab.training.plan import Plan


def settings_path(project: Project, name: str) -> Path:
    return project.results / "settings" / f"{name}.yaml"


def fingerprints_path(project: Project, name: str) -> Path:
    return project.results / "fingerprints" / f"{name}.json"


def settings_stamp(project: Project, experiment: Experiment) -> bytes:
    """The resolved settings, with the digest of any course."""
    points, courses = [], (project.root / "courses").resolve()
    for point, inputs in zip(experiment.points, experiment.inputs(), strict=True):
        # A key that a later release adds, with a default, must not make old results stale.
        points.append(point.model_dump(exclude_defaults=True))
        if (file := experiment.course_path(point)) is not None:
            points[-1]["course"] = Inputs(inputs.course).digest
            if not file.resolve().is_relative_to(courses):
                place = place_of("gap_tops", experiment.layers)
                raise FlappyError(f"{place}: move {file} into courses/, where DVC sees it change")
    if not experiment.policy_in_git:
        points[0]["policy_in_git"] = False
    return yaml_text(points).encode()


def fingerprints_stamp(project: Project, plan: Plan) -> bytes:
    """The file stays as it is while its numbers agree, so that its stage is not run again."""
    path = fingerprints_path(project, plan.experiment.name)
    now = [origin.fingerprint for origin in plan.origins]
    try:
        stored: list[Fingerprint] = read_json(path)
    except FlappyError, FileNotFoundError:
        stored = []
    still_holds = len(stored) == len(now) and all(map(agree, stored, now, strict=True))
    return json_bytes(stored if still_holds else now)
