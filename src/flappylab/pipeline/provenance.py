"""After `make replicate`: which runs it has just reproduced, and which it did not train."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from flappylab.runs.project import Project
from flappylab.settings.yaml_text import read_yaml

REPRODUCED = "Trained just now, and the same as the published runs, bit for bit"
NEW = "Written just now, and not the published runs"
EARLIER = "Trained earlier on this machine"
FROM_GIT = "Not trained now; their results came from Git, and `flappylab verify` checks them"


def tell_provenance(project: Project, lock_before: str) -> None:
    """The argument is a copy of dvc.lock that was made as the pipeline started."""
    started, groups = Path(lock_before).stat().st_mtime, defaultdict(list)
    before, after = (
        read_yaml(path)["stages"] for path in (Path(lock_before), project.root / "dvc.lock")
    )
    for experiment in project.pipeline:
        stage = f"{experiment.section}@{experiment.name}"
        if (project.runs / experiment.name / "settings.yaml").stat().st_mtime < started:
            group = EARLIER if experiment.is_quick else FROM_GIT
        elif _hashes(before.get(stage)) != _hashes(after[stage]):
            group = NEW
        else:
            group = REPRODUCED if experiment.is_quick else FROM_GIT
        groups[group].append(experiment.name)
    for group, names in groups.items():
        print(f"{group}: {', '.join(names)}.")


def _hashes(stage: dict[str, Any] | None) -> list[str]:
    return [out["md5"] for out in stage["outs"]] if stage else []
