import json
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from conftest import edit, files_in, flappylab, sets, settings_of

from flappylab.reporting.chapters import Chapter, read_chapters, read_runs
from flappylab.reporting.claims import judge
from flappylab.reporting.curves import Curve
from flappylab.reporting.falls import fall_row
from flappylab.reporting.figures.neural import training
from flappylab.reporting.milestones import milestone_rows
from flappylab.reporting.records import record_rows
from flappylab.reporting.results import Result
from flappylab.reporting.statistics import Estimate
from flappylab.reporting.study import FORMAT, Claim, Study
from flappylab.reporting.summaries import verdict_row
from flappylab.reporting.tables import latex_table, write_csv
from flappylab.runs.assessments import Assessment, stored_policies, write_assessments
from flappylab.runs.folder import open_run
from flappylab.runs.project import Project
from flappylab.runs.writing import seal, write_files

AWKWARD = r"=100% of a_b & $x$ \input{y} #1 ~^"


def test_one_episode_of_one_seed_is_reported_as_a_variant_with_no_verdict(project):
    flappylab("train", "q_mild", *sets("seeds=1", "episodes=1"), cwd=project)
    assert "episodes is 1, not 42663" in flappylab("report", cwd=project).stdout
    claims = pd.read_csv(project / "results/claims.csv", index_col="claim")
    assert claims.verdict["Mild rewards average 185"] == "withheld"
    assert claims.verdict["Harsh rewards average 760"] == "not run"
    assert (project / "results/q-learning/median-seed.pdf").exists()


def test_an_added_experiment_gets_its_own_comparison_and_moves_no_published_file(project):
    results = project / "results"
    flappylab("train", "q_harsh", *sets("seeds=1", "frames=1e6"), cwd=project)
    flappylab("report", "q-learning", cwd=project)
    before = files_in(results / "q-learning") | files_in(results / "overview")
    entry = f"  a_%&$:\n    description: '{AWKWARD} 鸟'\n    seeds: 2\n    episodes: 4000\n"
    edit(project / "params.yaml", "  q_mild:\n", f"{entry}  q_mild:\n")
    (project / "experiments/mine").mkdir()
    (project / "experiments/mine/study.yaml").write_text("takes: tabular")
    flappylab("train", "a_%&$", cwd=project)
    assert "font lacks 鸟" in flappylab("report", "q-learning", cwd=project).stderr
    assert files_in(results / "q-learning").items() <= before.items()
    assert (results / "overview/claims.md").read_bytes() == before["claims.md"]
    finals = [
        pd.read_csv(path).score[-100:].mean() for path in results.glob("runs/a*/*/episodes.csv")
    ]
    baseline, row = pd.read_csv(results / "variants/a_%&$/table.csv").itertuples()
    assert (baseline.Run, baseline.Seeds) == ("Q-learning, mild rewards (published)", 40)
    assert (row.Run, row.Median) == (f"'{AWKWARD} 鸟", pytest.approx(sum(finals) / 2))
    assert (results / "curves/a_%&$.csv").exists()

    edit(project / "params.yaml", entry, "")
    flappylab("report", "q-learning", cwd=project)
    assert list(json.loads((results / "metrics.json").read_text())) == ["q_harsh"]
    assert not (results / "curves/a_%&$.csv").exists()
    assert not (results / "variants/a_%&$").exists()


def fake_run(folder, settings, seeds):
    for seed, files in enumerate(seeds):
        write_files(folder / f"seed_0{seed}", {name: text.encode() for name, text in files.items()})
    seal(folder, settings, [], policy_in_git=False)
    return open_run(folder)


def final(pipes):
    return {"final.json": f'{{"episodes": 1, "pipes": {pipes}, "crashes": 1}}'}


def test_a_record_with_other_settings_is_withheld_with_the_difference(project):
    fake_run(
        project / "results/runs/gym_best",
        settings_of("gym_best", "seeds=1", "pipe_gap=200"),
        [final(9)],
    )
    project = Project(project / "params.yaml")
    chapter = read_chapters(project, read_runs(project))["records"]
    row = record_rows(chapter.study, chapter.results)["gym_best"]
    assert row["Ours, each seed"] == "withheld: pipe_gap is 200, not 100"


def test_a_record_gives_each_seed_and_an_assessment_serves_only_its_own_policy(project):
    folder, finals = project / "results/runs/q_best", [final(9) | {"policy.npz": n} for n in "abc"]
    run = fake_run(folder, settings_of("q_best", "seeds=3"), finals)
    keys = [key for key, _ in stored_policies(run).values()]
    found = [Assessment("q_best", 0, True, None, 5), Assessment("q_best", 1, False, 1234.5, 5)]
    found += [Assessment("q_best", 2, True, None, 5)]
    write_assessments(project / "results", [], dict(zip(keys, found, strict=True)))
    fake_run(folder, run.settings, [*finals[:2], final(9) | {"policy.npz": "retrained"}])
    project = Project(project / "params.yaml")
    chapter = read_chapters(project, read_runs(project))["records"]
    # The 95% interval for one Poisson event is 0.0253 to 5.572.
    assert record_rows(chapter.study, chapter.results)["q_best"]["Ours, each seed"] == (
        "never crashes (proved); 1,234 (exact); 9.00 (1.62 to 355; 1 crash)"
    )


def test_a_fall_is_measured_from_each_seeds_own_earlier_best():
    seeds = np.array([[0, 40, 10, 80], [5, 30, 20, 60], [0, 50, 60, 6]], float)
    row = fall_row("", Curve(np.array([500, 1500, 2500, 3500]), seeds))
    assert list(row.values())[1:] == [3, 2, 40, 10, 2500, 60]


def test_a_comparison_that_only_the_budget_decides_reverses_at_equal_budgets(tmp_path):
    def result(name, scores):
        log = "".join(f"{n},{score},100,0\n" for n, score in enumerate(scores, 1))
        files = final(scores[-1]) | {"episodes.csv": f"episode,score,frames,capped\n{log}"}
        return Result(
            name, fake_run(tmp_path / name, settings_of("q_mild", "seeds=5"), [files] * 5)
        )

    runs = {"long": result("long", [1, 1, 9]), "short": result("short", [2, 2])}
    row = verdict_row(1, judge(Claim(claim="", experiment="long", above="short"), runs))
    assert row["Verdict"] == "reproduced"
    assert row["At equal budgets"] == "reverses by episodes; reverses by frames"


def test_a_milestone_is_the_first_evaluation_at_the_score(tmp_path):
    seeds = [
        {
            "checks.csv": "step,episodes,pipes,crashes\n"
            + "".join(f"{1000 * step},10,{count},10\n" for step, count in enumerate(pipes, 1)),
            "machine.json": '{"cpu_seconds": 7200}',
        }
        for pipes in [(10, 260, 259, 400), (10, 20, 30, 259)]
    ]
    rows = milestone_rows([26], Result("a", fake_run(tmp_path, settings_of("dqn_full"), seeds)))
    assert [list(row.values())[1:] for row in rows.values()] == [
        ["26", 0, "2,000", "1.0", "1 of 2"],
        ["26", 1, "not in 4,000", "not in 2.0", None],
    ]
    unchecked = [seed | {"checks.csv": "step,episodes,pipes,crashes\n"} for seed in seeds]
    run = fake_run(tmp_path, settings_of("dqn_full"), unchecked)
    assert not milestone_rows([26], Result("a", run))


@pytest.mark.parametrize(("first_q", "scale"), [(15, "linear"), (25, "symlog")])
def test_a_spike_of_ten_times_the_last_q_does_not_flatten_its_curve(tmp_path, first_q, scale):
    log = f"step,loss,mean_q,epsilon\n1000,1,{first_q},0.1\n2000,1,2,0.1\n"
    run = fake_run(tmp_path, settings_of("dqn", "seeds=1"), [final(1) | {"training.csv": log}])
    study = Study(folder=tmp_path, format=FORMAT, experiments=["a"])
    chapter = Chapter(study, tmp_path, {"a": Result("a", run)})
    assert training(chapter).axes[1].get_yscale() == scale


@pytest.mark.parametrize(("longest", "scale"), [(9000, "linear"), (11000, "log")])
def test_a_run_five_times_as_long_does_not_squeeze_the_others(tmp_path, longest, scale):
    def result(name, steps):
        log = f"step,loss,mean_q,epsilon\n1000,1,2,0.1\n{steps},1,2,0.1\n"
        seeds = [final(1) | {"training.csv": log}]
        return Result(name, fake_run(tmp_path / name, settings_of("dqn", "seeds=1"), seeds))

    study = Study(folder=tmp_path, format=FORMAT, experiments=["a", "b"])
    chapter = Chapter(study, tmp_path, {"a": result("a", 2000), "b": result("b", longest)})
    assert [axes.get_xscale() for axes in training(chapter).axes] == [scale] * 3


@pytest.mark.parametrize(
    ("later", "verdict", "factors"),
    [
        ((52, 60), "reproduced", "2.00 to 2.00"),
        ((52, 59), "inconclusive", "1.97 to 2.00"),
        ((51, 59), "not reproduced", "1.96 to 1.97"),
    ],
)
def test_much_better_means_twice_each_seeds_own_score_and_twice_the_published(
    tmp_path, later, verdict, factors
):
    runs = {
        name: Result(
            name, fake_run(tmp_path / name, settings_of("dqn", "seeds=2"), map(final, scores))
        )
        for name, scores in (("early", (4, 30)), ("late", later))
    }
    claim = Claim(claim="", experiment="late", above="early", published=26.0, factor=2.0)
    row = verdict_row(1, judge(claim, runs))
    assert row["Verdict"] == verdict
    assert row["What to expect"].startswith(f"{factors} times a seed's earlier score or 26,")


def test_text_is_never_a_spreadsheet_formula_but_numbers_stay_numbers(tmp_path):
    write_csv(
        tmp_path / "t.csv",
        [{"text": "-1+1", "a": -1.5, "b": "-100", "P": Estimate(0.5, 0.25, 1.0)}],
    )
    assert (
        tmp_path / "t.csv"
    ).read_text() == "text,a,b,P,P low,P high\n'-1+1,-1.5,-100,0.5,0.25,1\n"


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="no LaTeX")
def test_text_stays_text_in_latex(tmp_path):
    table = latex_table([{"Name": AWKWARD}])
    packages = r"\usepackage[T1]{fontenc}\usepackage{lmodern,booktabs}"
    (tmp_path / "t.tex").write_text(
        rf"\documentclass{{article}}{packages}\begin{{document}}{table}\end{{document}}"
    )
    subprocess.run(["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path, check=True)
    assert AWKWARD in subprocess.check_output(["pdftotext", "t.pdf", "-"], cwd=tmp_path, text=True)
