import json
import shutil
import subprocess

import pandas as pd
import pytest
from conftest import ROOT, edit, flappylab, sets, settings_of

from flappylab.reporting.results import Result
from flappylab.reporting.summaries import milestone
from flappylab.reporting.tables import latex_table, write_csv
from flappylab.runs.folder import Run

AWKWARD = r"=100% of a_b & $x$ \input{y} #1 ~^"


def test_one_episode_of_one_seed_is_reported_as_a_variant_with_no_verdict(project):
    flappylab("train", "q_mild", *sets("seeds=1", "episodes=1"), cwd=project)
    assert "episodes is 1, not 42663" in flappylab("report", cwd=project).stdout
    claims = pd.read_csv(project / "results/claims.csv", index_col="claim")
    assert claims.verdict["Mild rewards average 185"] == "withheld"
    assert claims.verdict["Harsh rewards average 760"] == "not run"
    assert (project / "results/q-learning/median-seed.pdf").exists()


def test_an_added_experiment_gets_its_row_and_curve_until_it_is_removed(project):
    entry = f"  a_%&$:\n    description: '{AWKWARD}'\n    seeds: 2\n    episodes: 4000\n"
    edit(project / "params.yaml", "  q_harsh:\n", f"{entry}  q_harsh:\n")
    flappylab("train", "a_%&$", cwd=project)
    flappylab("train", "q_harsh", *sets("seeds=1", "frames=1000"), cwd=project)
    flappylab("report", "q-learning", cwd=project)
    results = project / "results"
    finals = [
        pd.read_csv(path).score[-100:].mean() for path in results.glob("runs/a*/*/episodes.csv")
    ]
    row = pd.read_csv(results / "q-learning/scores.csv").iloc[0]
    assert (row.Experiment, row.Mean) == (f"'{AWKWARD}", pytest.approx(sum(finals) / 2))
    assert (results / "curves/a_%&$.csv").exists()
    compared = flappylab("diff", "a_%&$", "q_harsh", cwd=project).stdout
    assert ["rewards.crash", "-1000", "-100000"] in map(str.split, compared.splitlines())
    assert "1.00 (0.00 to 1.00)" in compared

    edit(project / "params.yaml", entry, "")
    flappylab("report", "q-learning", cwd=project)
    assert list(json.loads((results / "metrics.json").read_text())) == ["q_harsh"]
    assert not (results / "curves/a_%&$.csv").exists()


def test_a_milestone_is_the_first_evaluation_at_the_score(tmp_path):
    for seed, pipes in enumerate([(10, 260, 259, 400), (10, 20, 30, 259)], 1):
        (folder := tmp_path / f"seed_0{seed}").mkdir()
        rows = "".join(f"{1000 * step},10,{count},10\n" for step, count in enumerate(pipes, 1))
        (folder / "checks.csv").write_text(f"step,episodes,pipes,crashes\n{rows}")
    assert milestone(26, Result("a", "A", Run(tmp_path, settings_of("dqn_continued")))) == (
        "Seed 1 first reaches 26 at step 2,000, and does so in 2 of its 3 evaluations from there "
        "on. Seed 2 reaches 26 in none of its 4 evaluations."
    )


def test_text_is_never_a_spreadsheet_formula_but_numbers_stay_numbers(tmp_path):
    write_csv(tmp_path / "t.csv", [{"text": "-1+1", "number": -1.5}])
    assert (tmp_path / "t.csv").read_text() == "text,number\n'-1+1,-1.5\n"


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="no LaTeX")
def test_text_stays_text_in_latex(tmp_path):
    table = latex_table([{"Name": AWKWARD}])
    packages = r"\usepackage[T1]{fontenc}\usepackage{lmodern,booktabs,tabularx}"
    (tmp_path / "t.tex").write_text(
        rf"\documentclass{{article}}{packages}\begin{{document}}{table}\end{{document}}"
    )
    subprocess.run(["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path, check=True)
    assert AWKWARD in subprocess.check_output(["pdftotext", "t.pdf", "-"], cwd=tmp_path, text=True)


@pytest.mark.parametrize("table", ["overview/claims.md", "records/records.md"])
def test_the_readme_has_the_tables_of_results(table):
    assert (ROOT / "results" / table).read_text() in (ROOT / "README.md").read_text()
