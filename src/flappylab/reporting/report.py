"""Write results/: the figures, tables and verdicts, and what DVC and the paper read."""

import shutil
import tempfile
from pathlib import Path

from flappylab.agents.families import family_of
from flappylab.errors import FlappyError, nearest
from flappylab.files import write_file
from flappylab.reporting import budgets, falls, records, summaries, sweeps
from flappylab.reporting.chapters import Chapter, read_chapters, read_runs
from flappylab.reporting.figures import FIGURES, style
from flappylab.reporting.macros import Macros
from flappylab.reporting.milestones import milestone_rows
from flappylab.reporting.overview import write_for_dvc, write_overview
from flappylab.reporting.results import Result
from flappylab.reporting.study import FORMAT, Study
from flappylab.reporting.tables import Row, plain_table, write_table
from flappylab.reporting.variants import against_its_baseline, is_variant
from flappylab.runs.folder import Run
from flappylab.runs.project import Project

VARIANTS_NOTE = b"`flappylab report` compares each variant with its baseline in a folder here.\n"


def report(project: Project, only: str | None = None) -> str:
    """Return the verdicts and the variants as text. Nothing changes until all is drawn."""
    runs = read_runs(project)
    chapters = read_chapters(project, runs)
    if only is not None and only not in chapters:
        raise FlappyError(f"there is no study {only}; {nearest(only, chapters)}")
    if not runs:
        raise FlappyError("no experiment is trained yet; start with `flappylab train q_mild`")
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=project.results) as scratch:
        out, macros = Path(scratch), Macros()
        for name, chapter in chapters.items():
            (out / name).mkdir()
            _tabulate(out / name, chapter, macros)
            if only in (None, name):
                _draw(out / name, chapter)
            else:
                shutil.rmtree(out / name)
        verdicts = write_overview(out, project, list(chapters.values()), macros)
        reported = {name: r for chapter in chapters.values() for name, r in chapter.results.items()}
        write_for_dvc(
            out, [reported.get(n) or Result(n, run) for n, run in runs.items() if not run.is_sweep]
        )
        write_file(out / "variants" / "README.md", VARIANTS_NOTE)
        variants = [_write_variant(out, project, run) for run in runs.values() if is_variant(run)]
        for written in list(out.iterdir()):
            shutil.rmtree(project.results / written.name, ignore_errors=True)
            written.replace(project.results / written.name)
    return "\n\n".join([plain_table(verdicts), *variants] if verdicts else variants)


def _tabulate(folder: Path, chapter: Chapter, macros: Macros) -> None:
    study, results = chapter.study, chapter.results
    tables: dict[str, dict[str, Row]] = {
        "scores": {
            name: {"Experiment": result.label} | summaries.spread(result.run.tallies)
            for name, result in results.items()
        },
        "exact": summaries.exact_rows(results),
        "logs": summaries.log_rows(study, results),
        "budgets": budgets.budget_rows(chapter),
        "falls": falls.fall_rows(chapter),
        "comparisons": summaries.comparisons(study, results),
        "variants": {
            name: {"Experiment": name, "Differences": "; ".join(result.departures)}
            for name, result in results.items()
            if result.departures
        },
        "answers": {
            key: sweeps.answer_row(contrast, chapter.sweeps)
            for key, contrast in study.contrasts.items()
        },
        "milestones": {
            key: row
            for result in chapter.having("checks.csv")
            if (scores := study.milestones.get(result.name))
            for key, row in milestone_rows(scores, result).items()
        },
        "records": records.record_rows(study, results),
        "conditions": records.condition_rows(study, results),
    }
    if "equal-budgets" in study.tables and results:
        tables["equal-budgets"] = budgets.at_equal_budgets(list(results.values()))
    for stem, rows in tables.items():
        write_table(folder / stem, list(rows.values()))
        macros.add_rows(f"{stem}/", rows)
    for name, sweep in chapter.sweeps.items():
        write_table(folder / f"sweep-{name}", sweeps.sweep_rows(sweep.run.outlines))


def _draw(folder: Path, chapter: Chapter) -> None:
    for name, shown in chapter.study.figures.items():
        if name not in FIGURES:
            raise FlappyError(
                f"{chapter.study.path}: there is no figure {name}; {nearest(name, FIGURES)}"
            )
        if figure := FIGURES[name](chapter.narrowed(shown)):
            style.save(figure, folder / name)


def _write_variant(out: Path, project: Project, run: Run) -> str:
    comparison, place = against_its_baseline(run, project), Path("variants", run.name)
    comparison.save(out / place)
    if not run.is_sweep:
        figures = dict.fromkeys(family_of(run.settings).figures)
        study = Study(folder=place, format=FORMAT, experiments=[run.name], figures=figures)
        _draw(out / place, Chapter(study, project.results, {run.name: Result(run.name, run)}))
    return "\n".join([f"{project.results / place}:", *comparison.sentences])
