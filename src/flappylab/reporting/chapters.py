"""Each study with those of its experiments that are trained. No study affects another."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from flappylab.errors import say
from flappylab.reporting.results import Result
from flappylab.reporting.study import Study, read_studies
from flappylab.runs.assessments import read_assessments, stored_policies
from flappylab.runs.folder import Run, open_run
from flappylab.runs.project import Project
from flappylab.runs.published import departures_from_published


@dataclass(frozen=True)
class Chapter:
    study: Study
    folder: Path  # results/
    results: dict[str, Result] = field(default_factory=dict)
    sweeps: dict[str, Result] = field(default_factory=dict)

    def having(self, file: str) -> list[Result]:
        return [result for result in self.results.values() if result.has(file)]

    def narrowed(self, names: Sequence[str] | None) -> Chapter:
        if names is None:
            return self
        results, sweeps = (
            {name: result for name, result in group.items() if name in names}
            for group in (self.results, self.sweeps)
        )
        return replace(self, results=results, sweeps=sweeps)


def read_runs(project: Project) -> dict[str, Run]:
    """The experiments come from params.yaml, so that a removed one does not linger."""
    return {
        name: listed_run(project, name)
        for name in project.experiments
        if any((project.runs / name).glob("*"))
    }


def listed_run(project: Project, name: str) -> Run:
    """An experiment's run, with a word if params.yaml has changed since."""
    experiment = project.experiment(name)
    run = open_run(project.runs / name, experiment.description)
    if changed := run.departures_from(experiment.points):
        say(f"{name}: its run differs from {project.params.name}: {'; '.join(changed)}")
    return run


def read_chapters(project: Project, runs: dict[str, Run]) -> dict[str, Chapter]:
    chapters, (_, known) = {}, read_assessments(project.results)
    assessed = {
        name: [known[key] for key, _ in stored_policies(run).values() if key in known]
        for name, run in runs.items()
        if any(assessment.experiment == name for assessment in known.values())
    }
    for title, study in read_studies(project.root, project.experiments).items():
        chapter = chapters[title] = Chapter(study, project.results)
        for colour, name in enumerate(study.experiments):
            if run := runs.get(name):
                is_faithful = name in study.faithful and not run.is_sweep
                changes = (
                    study.departures(name, run.settings)
                    if is_faithful
                    else departures_from_published(run)
                )
                group = chapter.sweeps if run.is_sweep else chapter.results
                group[name] = Result(name, run, colour, changes, assessed.get(name, []))
    return chapters
