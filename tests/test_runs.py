"""Runs' folders, interruptions and workers."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pandas as pd
import psutil
import pytest
from conftest import (
    ROOT,
    edit,
    environment,
    experiments_in,
    files_in,
    flappylab,
    run,
    sets,
    settings_of,
    start,
    wait_for,
)

from flappylab.errors import FlappyError
from flappylab.runs.folder import network_digest, open_run
from flappylab.runs.policy_file import open_seed
from flappylab.runs.writing import seal, write_files
from flappylab.training.fingerprints import compile_apart
from flappylab.training.workers import Task, Workers

TINY = sets("seeds=1", "episodes=5")


@pytest.mark.parametrize("name", ["notes.txt", "settings.yaml", "seed_00/episodes.csv"])
def test_out_never_deletes_other_files(project, name):
    (path := project / "mine" / name).parent.mkdir(parents=True)
    path.write_text("mine")
    done = flappylab("train", "q_mild", *TINY, "--out", "mine", cwd=project, ok=False)
    assert "not part of a run" in done.stderr
    assert files_in(project / "mine") == {name: b"mine"}


def test_a_run_of_other_settings_is_replaced_only_when_out_names_it(project):
    usual = project / "results/runs/q_mild"
    flappylab("train", "q_mild", *sets("seeds=2", "episodes=5"), cwd=project)
    before = files_in(usual)
    assert "goes to" in flappylab("train", "q_mild", *TINY, cwd=project / "experiments").stderr
    assert (project / "runs/q_mild,seeds=1,episodes=5/seed_00").is_dir()
    assert "add --out" in flappylab("train", "q_mild", cwd=project, ok=False).stderr
    assert files_in(usual) == before
    flappylab("train", "q_mild", *TINY, "--out", usual, cwd=project)
    assert sorted(os.listdir(usual)) == ["checksums.txt", "seed_00", "settings.yaml"]


def test_a_second_run_into_the_same_folder_is_refused_at_once(project):
    with start("train", "q_mild", "--workers", 1, "--out", "run", cwd=project) as first:
        wait_for(lambda: list(project.glob(".partial-run.*/new")))
        second = flappylab("train", "q_mild", *TINY, "--out", "run", cwd=project, ok=False)
        assert first.poll() is None
        first.terminate()
    assert "another process is training into" in second.stderr


@pytest.mark.parametrize("name", ["seed_00/episodes.csv", "seed_00/final.json", "checksums.txt"])
def test_a_file_that_is_cut_at_a_lines_end_is_named(project, name):
    flappylab("train", "q_mild", *TINY, cwd=project)
    path = project / "results/runs/q_mild" / name
    path.write_bytes(b"".join(path.read_bytes().splitlines(True)[:-1]))
    assert f"{name} is damaged" in flappylab("report", cwd=project, ok=False).stderr


def test_a_cut_sweep_is_named(tmp_path):
    shutil.copytree(ROOT / "results/runs/last_flap", tmp_path, dirs_exist_ok=True)
    path = tmp_path / "points.csv"
    path.write_bytes(b"".join(path.read_bytes().splitlines(True)[:24]))
    with pytest.raises(FlappyError, match=r"points\.csv is damaged"):
        _ = open_run(tmp_path).outlines


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no /dev/full")
def test_a_full_disk_is_named_with_the_path(tmp_path):
    (tmp_path / "final.json").symlink_to("/dev/full")
    with pytest.raises(OSError, match=r"No space left.*final\.json"):
        write_files(tmp_path, {"final.json": b"{}"})


def test_a_tabular_run_and_its_report_never_import_tensorflow(project):
    for command in (("train", "q_mild", *TINY), ("evaluate", "q_mild"), ("report", "records")):
        imports = flappylab(*command, cwd=project, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        assert "| numpy" in imports.replace("  ", "").replace("|numpy", "| numpy")
        assert " tensorflow\n" not in imports


def test_tensorflow_does_not_load_jax_and_a_users_code_still_can(tmp_path):
    (tmp_path / "jax.py").write_text("print('jax is loaded')")
    script = "from flappylab.agents.neural.tensorflow_setup import start_tensorflow as start\n"
    script += "start(); print('started'); import jax"
    shown = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert shown == "started\njax is loaded\n"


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
    with start(
        "train", "q_mild", "--workers", 2, "--out", "results/runs/q_mild", cwd=project
    ) as process:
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


def test_workers_are_kept_from_task_to_task_but_none_that_compiled_trains_for_long(tmp_path):
    def processes_after_a_task():
        task = Task("miniature:fingerprint", settings_of("q_mild"), False)
        ((_, future),) = workers.run([task], "test")
        assert future.exception() is None
        children = filter(_alive, psutil.Process().children())
        return {child for child in children if "LokyProcess-" in " ".join(child.cmdline())}

    with Workers(tmp_path, 1) as workers:
        (first,) = processes_after_a_task()
        assert processes_after_a_task() == {first}
        compile_apart(experiments_in(ROOT)["q_mild"], workers)
        assert not _alive(first)
        assert len(processes_after_a_task() - {first}) == 1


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


@pytest.fixture
def dask(tmp_path):
    """Starts a scheduler or a worker on this machine, in a folder of its own."""
    with ExitStack() as stack:

        def start_one(name, address, env=None):
            (tmp_path / name).mkdir()
            log = stack.enter_context((tmp_path / f"{name}.log").open("w"))
            worker = ("worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny")
            arguments = ("scheduler", "--host", address) if name == "scheduler" else worker
            command = [sys.executable, "-m", "dask", *arguments, "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0"]
            process = stack.enter_context(
                subprocess.Popen(command, cwd=tmp_path / name, stderr=log, env=environment(env))
            )
            stack.callback(process.kill)
            ready = "Scheduler at" if name == "scheduler" else "Registered to"
            wait_for(lambda: ready in (tmp_path / f"{name}.log").read_text())
            return psutil.Process(process.pid)

        yield start_one


def test_a_cluster_gives_the_local_bytes_though_a_worker_is_killed(project, dask):
    address, options = free_address(), sets("seeds=6", "episodes=12000")
    flappylab("train", "q_mild", *options, "--out", "local", cwd=project)
    _, victim, _ = (dask(name, address) for name in ("scheduler", "a", "b"))
    command = ("train", "q_mild", *options, "--scheduler", address, "--out", "remote")
    with start(*command, cwd=project) as training:
        wait_for(lambda: any("llvmlite" in part.path for part in victim.memory_maps()))
        assert training.poll() is None
        victim.kill()
        errors = training.communicate(timeout=200)[1]
    assert training.returncode == 0, errors
    assert files_in(project / "remote") == files_in(project / "local")


def test_a_clusters_worker_stops_on_ctrl_c_and_resumes_and_a_lost_scheduler_is_named(
    project, dask, tmp_path
):
    address = free_address()
    scheduler = dask("scheduler", address)
    dask("a", address, {"FLAPPYLAB_CHECKPOINT_SECONDS": "1"})
    options = sets("seeds=1", "steps=1024e6", "hidden=[4]", "replay=1000")
    command = ("train", "gym_dqn", *options, "--scheduler", address)

    def checkpoints():
        return set(tmp_path.glob("a/.flappylab/*/seed_00/checkpoint-*"))

    with start(*command, cwd=project) as training:
        wait_for(checkpoints)
        training.send_signal(signal.SIGINT)
        assert "Traceback" not in training.communicate(timeout=60)[1]
    wait_for(lambda: _is_idle(checkpoints), 60)
    stopped = checkpoints()
    with start(*command, cwd=project) as training:
        wait_for(lambda: checkpoints() - stopped)
        scheduler.terminate()
        errors = training.communicate(timeout=120)[1]
    assert "continues from step" in errors
    assert f"the scheduler at {address} has gone" in errors
    assert "Traceback" not in errors


def _is_idle(look):
    before = look()
    time.sleep(3)
    return look() == before


def test_a_worker_with_other_source_is_named(project, dask, tmp_path):
    address = free_address()
    shutil.copytree(ROOT / "src", tmp_path / "src", ignore=shutil.ignore_patterns("__pycache__"))
    edit(tmp_path / "src/flappylab/game/physics.py", "NEW_PAIR_X = 298", "NEW_PAIR_X = 302")
    dask("scheduler", address)
    dask("a", address, {"PYTHONPATH": str(tmp_path / "src")})
    done = flappylab("train", "q_mild", *TINY, "--scheduler", address, cwd=project, ok=False)
    assert "has another version of flappylab" in done.stderr


def test_prune_deletes_slow_work_only_when_all_is_asked_for(project):
    flappylab("train", "q_mild", *TINY, cwd=project)
    for name in ("quick", "slow", "mine"):
        shutil.copytree(project / "results/runs/q_mild", project / "results/runs" / name)
    (project / "dvc.lock").write_text(
        "stages: {tabular@q_mild: {}, tabular@quick: {}, gym@slow: {}}"
    )
    (seed := project / ".flappylab/0123456789ab-012345/seed_00").mkdir(parents=True)
    assert "Kept 2" in flappylab("prune", cwd=project).stdout
    assert sorted(os.listdir(project / "results/runs")) == ["mine", "q_mild", "slow"]
    assert seed.exists()
    flappylab("prune", "--all", cwd=project)
    assert sorted(os.listdir(project / "results/runs")) == ["mine", "q_mild"]
    assert not seed.exists()


def four_seeds(folder, policy_in_git=True, network=b"x"):
    """From the worst to the best: 2, 4, 3, 1."""
    for seed, pipes in {1: 40, 2: 10, 3: 30, 4: 20}.items():
        final = f'{{"episodes": 1, "pipes": {pipes}, "crashes": 1}}'.encode()
        files = {
            "final.json": final,
            "policy.keras": network,
            "policy.sha256": network_digest(network),
        }
        write_files(folder / f"seed_0{seed}", files)
    seal(folder, settings_of("dqn", "first_seed=1", "seeds=4"), [], policy_in_git)


def test_a_run_stands_for_its_median_seed_or_says_which_plays_instead(tmp_path, capsys):
    four_seeds(tmp_path)
    assert (open_seed(tmp_path).number, capsys.readouterr().err) == (4, "")
    (tmp_path / "seed_04/policy.keras").write_bytes(b"a variant's")
    assert open_seed(tmp_path).number == 3
    assert "seed 3 plays" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("choice", "size", "seeds"), [(False, 1, ""), (True, 1, "1234"), (True, 2_000_000, "4")]
)
def test_git_gets_all_small_networks_or_the_median_seeds_or_none(tmp_path, choice, size, seeds):
    four_seeds(tmp_path, choice, b"x" * size)
    kept = [f"seed_0{seed}/policy.keras" for seed in seeds]
    run(tmp_path, "git init -q")
    assert run(tmp_path, "git ls-files --others --exclude-standard *.keras").split() == kept
