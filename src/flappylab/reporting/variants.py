"""Which runs are variants, and what each is compared with."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from flappylab.errors import FlappyError, nearest, say
from flappylab.reporting.chapters import listed_run
from flappylab.reporting.comparison import OUTLINES, Comparison, as_published
from flappylab.runs.folder import Run, open_run
from flappylab.runs.outline import Outline, parse_outlines
from flappylab.runs.project import Project, find_project
from flappylab.runs.published import departures_from_published, published, published_names
from flappylab.settings.layers import departures

Side = Run | str | os.PathLike[str]


def is_variant(run: Run) -> bool:
    """Whether it is anything but a published run, or some of its seeds."""
    if not (points := published(run.name)) or departures_from_published(run):
        return True
    theirs = [{seed.seed: seed.final[1:] for seed in point.seeds} for point in points]
    ours = (
        [[(seed.seed, seed.final) for seed in point.seeds] for point in run.outlines]
        if run.is_sweep
        else [list(zip(run.settings.seed_numbers, run.tallies, strict=True))]
    )
    return any(
        known.get(seed, final[1:]) != final[1:]
        for known, finals in zip(theirs, ours, strict=True)
        for seed, final in finals
    )


def against_its_baseline(run: Run, project: Project | None) -> Comparison:
    """The experiment that it names, or its own published run, or the nearest published one.

    A sweep with neither of the first two is compared with its first point. As a baseline, a sweep
    stands for its first point too.
    """
    experiment = project and project.experiments.get(run.name)
    if project and experiment and experiment.baseline:
        if not (baseline := _baseline_by_name(experiment.baseline, project)):
            say(f"{run.name}: its baseline, {experiment.baseline}, is not trained yet")
    elif published(run.name) or run.is_sweep:
        baseline = list(map(as_published, published(run.name)))
    else:
        baseline = _nearest_published(run)
    return Comparison([*baseline[:1], *run.outlines])


def compare(sides: Sequence[Side], params: str | os.PathLike[str] | None = None) -> Comparison:
    """The last is the baseline of the others. One alone is compared with its own."""
    if not sides:
        raise FlappyError("name at least one run")
    try:
        project = find_project(params)
    except FlappyError:
        project = None  # folders need none
    if len(sides) == 1 and (run := _as_run(sides[0], project)):
        return against_its_baseline(run, project)
    if len(sides) == 1 and project and str(sides[0]) not in project.experiments:
        return Comparison(_dvc_experiment(str(sides[0]), project))
    *others, last = (_outlines(side, project) for side in sides)
    return Comparison([*last, *(outline for side in others for outline in side)])


def _as_run(side: Side, project: Project | None) -> Run | None:
    if isinstance(side, Run):
        return side
    if (Path(side) / "settings.yaml").is_file() or len(Path(side).parts) != 1 or not project:
        return open_run(side, _description(Path(side), project))
    if str(side) in project.experiments and (project.runs / str(side)).is_dir():
        return listed_run(project, str(side))
    return None


def _description(folder: Path, project: Project | None) -> str:
    experiment = project and project.experiments.get(folder.absolute().name)
    return experiment.description if experiment else ""


def _outlines(side: Side, project: Project | None) -> list[Outline]:
    if run := _as_run(side, project):
        return run.outlines
    assert project is not None
    if str(side) not in project.experiments:
        return _dvc_experiment(str(side), project)[1:]
    if not (outlines := list(map(as_published, published(str(side))))):
        raise FlappyError(f"{side} is not trained yet; run `flappylab train {side}`")
    return outlines


def _baseline_by_name(name: str, project: Project) -> list[Outline]:
    """Its run, if that has its settings of today; or else the published one."""
    experiment, folder = project.experiment(name), project.runs / name
    run = open_run(folder, experiment.description) if folder.is_dir() else None
    if run and not (run.departures_from(experiment.points) and published(name)):
        return run.outlines
    return list(map(as_published, published(name)))


def _nearest_published(run: Run) -> list[Outline]:
    distances = [
        (len(departures(run.settings, point.settings)), name)
        for name in published_names()
        for point in published(name)[:1]
        if not point.swept and point.settings and point.settings.family == run.settings.family
    ]
    return list(map(as_published, published(min(distances)[1]))) if distances else []


def _dvc_experiment(name: str, project: Project) -> list[Outline]:
    """The baseline and the runs of the variant that it made."""
    try:
        from dvc.exceptions import DvcException
        from dvc.repo import Repo
        from dvc.scm import resolve_rev
    except ImportError:
        raise _unknown(name, project) from None
    try:
        repo = Repo(os.fspath(project.root))
        revision = resolve_rev(repo.scm, name)
        now, before = (_stored_variants(repo, at) for at in (revision, f"{revision}^"))
    except DvcException:
        raise _unknown(name, project) from None
    made = [data for path, data in now.items() if before.get(path) != data]
    if len(made) != 1:
        raise FlappyError(f"{name} changed {len(made)} experiments; a comparison needs exactly one")
    baseline, *others = parse_outlines(made[0], name)
    return [baseline, *(replace(other, label=f"{other.label}, {name}") for other in others)]


def _stored_variants(repo: Any, revision: str) -> dict[str, bytes]:
    files = repo.scm.get_fs(revision)
    return {path: files.cat_file(path) for path in files.glob(f"/results/variants/*/{OUTLINES}")}


def _unknown(name: str, project: Project) -> FlappyError:
    return FlappyError(
        f"{name} is neither an experiment, a run's folder nor a `dvc exp`; "
        f"{nearest(name, project.experiments)}"
    )
