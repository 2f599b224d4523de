"""The design's rules on who imports whom, and the stages' lists of what they run."""

import ast
import shutil
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest
from conftest import ROOT, edit, environment

from flappylab.pipeline.__main__ import STAGES
from flappylab.settings.yaml_text import read_yaml

SOURCE = ROOT / "src"


def path_of(module):
    stem = SOURCE.joinpath(*module.split("."))
    return next((p for p in (stem.with_suffix(".py"), stem / "__init__.py") if p.is_file()), None)


def imports_of(path):
    """Also those inside functions."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("flappylab"):
            for alias in node.names:
                yield path_of(f"{node.module}.{alias.name}") or path_of(node.module)
        elif isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Task":
            yield path_of(f"flappylab.training.{node.args[0].value.partition(':')[0]}")


def parts_of(path):
    return path.relative_to(SOURCE / "flappylab").parts


def test_the_folders_import_no_circle_and_no_agent_imports_another():
    uses, agents = {}, {"tabular", "dqn", "pqn", "custom"}
    for path in set(SOURCE.rglob("*.py")) - {path_of("flappylab")}:
        for imported in imports_of(path):
            ours, theirs = parts_of(path), parts_of(imported)
            uses.setdefault(ours[0], set()).update({theirs[0]} - {ours[0]})
            if ours[0] == theirs[0] == "agents" and theirs[1] in agents:
                assert ours[1] in (theirs[1], "families.py"), path
    order = list(TopologicalSorter(uses).static_order())
    assert (
        order.index("game") < order.index("agents") < order.index("runs") < order.index("training")
    )


def stage_modules():
    for name, stage in read_yaml(ROOT / "dvc.yaml")["stages"].items():
        stage = stage.get("do", stage)
        _, _, package, *arguments = stage["cmd"].split()
        modules = [f"flappylab.{package}.__main__"]
        modules += [
            f"flappylab.pipeline.{STAGES[word].partition(':')[0]}" for word in arguments[:1]
        ]
        yield pytest.param(modules, stage["deps"], id=name)


@pytest.mark.parametrize(("modules", "dependencies"), list(stage_modules()))
def test_a_stage_depends_on_every_file_that_it_imports(modules, dependencies):
    if not any(
        name.startswith("src/") for name in dependencies
    ):  # `check` writes what stands for them
        dependencies = read_yaml(ROOT / "dvc.yaml")["stages"]["check"]["deps"]
    reached, waiting = set(), list(map(path_of, modules))
    while waiting:
        if (path := waiting.pop()) not in reached:
            reached.add(path)
            waiting += imports_of(path)
    listed = [ROOT / name for name in dependencies]
    assert {ROOT / "requirements.txt", ROOT / "scripts/stage"} <= set(listed)
    assert [path for path in reached if not any(map(path.is_relative_to, listed))] == []


def test_numbas_cache_obeys_its_folder_and_notices_a_change_in_another_subfolder(tmp_path):
    shutil.copytree(SOURCE, tmp_path / "src", ignore=shutil.ignore_patterns("__pycache__"))
    code = "from flappylab.game.observations.features import exact_x; print(round(exact_x(397), 1))"
    env = environment(
        {"PYTHONPATH": str(tmp_path / "src"), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    )

    def printed():
        return subprocess.check_output([sys.executable, "-c", code], env=env, text=True)

    assert printed() == "397.6\n"
    edit(
        tmp_path / "src/flappylab/game/physics.py", "RECYCLED_PAIR_X = 397", "RECYCLED_PAIR_X = 396"
    )
    assert printed() == "398.6\n"
    assert list((tmp_path / "cache").rglob("*.nbi"))
    assert not list((tmp_path / "src").rglob("*.nbi"))


def test_no_call_needs_posix():
    source = "".join(path.read_text() for path in SOURCE.rglob("*.py"))
    calls = (
        "pthread_sigmask",
        "getppid",
        "fcntl",
        "killpg",
        "SIGKILL)",
        "sched_getaffinity",
        "os.fork",
    )
    assert [call for call in calls if call in source] == []
