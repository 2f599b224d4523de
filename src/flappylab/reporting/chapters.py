"""Each study with those of its experiments that are trained. No study affects another."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from flappylab.errors import say
from flappylab.files import read_json
from flappylab.game.episodes import Tally
from flappylab.reporting.results import Result
from flappylab.reporting.study import Study, read_studies
from flappylab.runs.folder import Run, open_run
from flappylab.runs.project import Project
from flappylab.runs.published import departures_from_published


@dataclass(frozen=True)
class Chapter:
    study: Study
    folder: Path  # results/
    results: dict[str, Result] = field(default_factory=dict)
    sweeps: dict[str, Result] = field(default_factory=dict)
    baselines: dict[str, list[Tally]] = field(default_factory=dict)

    @property
    def tallies(self) -> dict[str, tuple[str, int, list[Tally]]]:
        """The label, the colour and the seeds' results of each experiment and baseline."""
        ours = {name: (r.label, r.colour, r.run.tallies) for name, r in self.results.items()}
        return ours | {name: (name, -1, rows) for name, rows in self.baselines.items()}

    def having(self, file: str) -> list[Result]:
        return [result for result in self.results.values() if result.has(file)]

    def narrowed(self, names: Sequence[str] | None) -> "Chapter":
        if names is None:
            return self
        return replace(self, results={n: r for n, r in self.results.items() if n in names})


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
    chapters = {}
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
                group[name] = Result(name, run, colour, changes)
        path = project.results / "baselines.json"
        if "baselines" in study.tables and chapter.results and path.exists():
            for name, rows in read_json(path).items():
                chapter.baselines[name] = [Tally(*row) for row in rows]
    return chapters
