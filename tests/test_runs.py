"""Runs' folders, interruptions and workers."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import pandas as pd
import psutil
import pytest
from conftest import files_in, flappylab, run, sets, settings_of, start, wait_for

from flappylab.runs.folder import open_run, open_seed, settings_text
from flappylab.runs.train import ignored_policies

TINY = sets("seeds=1", "episodes=5")


@pytest.mark.parametrize("name", ["notes.txt", "settings.yaml", "seed_00/episodes.csv"])
def test_out_never_deletes_other_files(project, name):
    (path := project / "mine" / name).parent.mkdir(parents=True)
    path.write_text("mine")
    done = flappylab("train", "q_mild", *TINY, "--out", "mine", cwd=project, ok=False)
    assert "not part of a run" in done.stderr
    assert files_in(project / "mine") == {name: b"mine"}


def test_a_new_run_replaces_all_of_the_old_from_any_working_folder(project):
    flappylab("train", "q_mild", *sets("seeds=2", "episodes=5"), cwd=project)
    flappylab("train", "q_mild", *TINY, cwd=project / "experiments")
    assert sorted(os.listdir(project / "results/runs/q_mild")) == ["seed_00", "settings.yaml"]


def test_a_tabular_run_and_its_report_never_import_tensorflow(project):
    for command in (("train", "q_mild", *TINY), ("evaluate", "q_mild"), ("report", "records")):
        imports = flappylab(*command, cwd=project, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        assert "| numpy" in imports.replace("  ", "").replace("|numpy", "| numpy")
        assert " tensorflow\n" not in imports


def test_a_sweeps_row_is_that_points_own_run(project):
    small = sets("seeds=2", "episodes=3000")
    flappylab("train", "q_mild", *small, *sets("grid=[5, 10]"), "--out", "sweep", cwd=project)
    flappylab("train", "q_mild", *small, *sets("grid=10"), "--out", "one", cwd=project)
    points, alone = (
        pd.read_csv(project / f) for f in ("sweep/points.csv", "one/seed_01/episodes.csv")
    )
    assert points[["grid", "seed"]].to_numpy().tolist() == [[5, 0], [5, 1], [10, 0], [10, 1]]
    assert points.score[3] == pytest.approx(alone.score[-100:].mean())
    assert points.played_frames[3] == alone.frames.sum()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interruption_leaves_the_old_run_and_no_worker(project, how):
    flappylab("train", "q_mild", *TINY, cwd=project)
    before = files_in(project / "results/runs/q_mild")
    with start("train", "q_mild", "--workers", 2, cwd=project) as process:
        family = psutil.Process(process.pid)
        wait_for(lambda: sum(child.cpu_times().user > 2 for child in family.children()) == 2)
        children = family.children(recursive=True)
        (os.killpg if how == signal.SIGINT else os.kill)(process.pid, how)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode != 0
    wait_for(lambda: not any(_alive(child) for child in children), 30)
    assert files_in(project / "results/runs/q_mild") == before
    flappylab("train", "q_mild", *TINY, cwd=project)
    assert os.listdir(project / "results/runs") == ["q_mild"]


def _alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"tcp://127.0.0.1:{server.getsockname()[1]}"


def test_an_unreachable_scheduler_is_named(project):
    address = free_address()
    done = flappylab("train", "q_mild", cwd=project, ok=False, env={"FLAPPYLAB_SCHEDULER": address})
    assert f"no Dask scheduler answers at {address}" in done.stderr


def test_a_cluster_gives_the_local_bytes_though_a_worker_is_killed(project, tmp_path):
    address, options = free_address(), sets("seeds=6", "episodes=12000")
    flappylab("train", "q_mild", *options, "--out", "local", cwd=project)
    with ExitStack() as stack:

        def dask(name, *arguments):
            (tmp_path / name).mkdir()
            log = stack.enter_context((tmp_path / f"{name}.log").open("w"))
            command = [sys.executable, "-m", "dask", *arguments, "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0"]
            process = stack.enter_context(
                subprocess.Popen(command, cwd=tmp_path / name, stderr=log)
            )
            stack.callback(process.kill)
            ready = "Scheduler at" if name == "scheduler" else "Registered to"
            wait_for(lambda: ready in (tmp_path / f"{name}.log").read_text())
            return psutil.Process(process.pid)

        dask("scheduler", "scheduler", "--host", address)
        worker = ("worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny")
        victim, _ = dask("a", *worker), dask("b", *worker)
        command = ("train", "q_mild", *options, "--scheduler", address, "--out", "remote")
        with start(*command, cwd=project) as training:
            wait_for(lambda: any("llvmlite" in part.path for part in victim.memory_maps()))
            assert training.poll() is None
            victim.kill()
            errors = training.communicate(timeout=200)[1]
        assert training.returncode == 0, errors
    assert files_in(project / "remote") == files_in(project / "local")


def test_prune_deletes_a_removed_experiments_run_but_not_one_saved_by_hand(project):
    flappylab("train", "q_mild", *TINY, cwd=project)
    for name in ("removed", "mine"):
        shutil.copytree(project / "results/runs/q_mild", project / "results/runs" / name)
    (project / "dvc.lock").write_text("stages: {tabular@q_mild: {}, tabular@removed: {}}")
    flappylab("prune", cwd=project)
    assert sorted(os.listdir(project / "results/runs")) == ["mine", "q_mild"]


@pytest.fixture
def four_seeds(tmp_path):
    """From the worst to the best: 2, 4, 3, 1."""
    (tmp_path / "settings.yaml").write_text(settings_text(settings_of("dqn", "first_seed=1")))
    for seed, pipes in {1: 40, 2: 10, 3: 30, 4: 20}.items():
        (folder := tmp_path / f"seed_0{seed}").mkdir()
        (folder / "final.json").write_text(f'{{"episodes": 1, "pipes": {pipes}, "crashes": 1}}')
        (folder / "policy.keras").touch()
    return tmp_path


def test_a_run_stands_for_its_median_seed_or_the_nearest_that_has_its_own_network(four_seeds):
    def chosen():
        seed = open_seed(four_seeds)
        return seed.number, seed.stands_in

    assert chosen() == (4, False)
    (four_seeds / "seed_04/policy.sha256").write_bytes(b"\xff\xfe")
    assert chosen() == (3, True)
    (four_seeds / "seed_03/policy.keras").unlink()
    assert chosen() == (2, True)


@pytest.mark.parametrize(("choice", "kept"), [(False, []), (True, [4]), (1, [1]), (0, [4])])
def test_git_gets_the_chosen_policy_or_else_the_median(four_seeds, choice, kept):
    (four_seeds / ".gitignore").write_bytes(ignored_policies(open_run(four_seeds), choice))
    run(four_seeds, "git init -q")
    listed = run(four_seeds, "git ls-files --others --exclude-standard *.keras")
    assert listed.split() == [f"seed_0{seed}/policy.keras" for seed in kept]
