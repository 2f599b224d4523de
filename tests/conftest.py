import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

# Set before Numba is imported, so that a wrong index in compiled code fails a test.
os.environ["NUMBA_BOUNDSCHECK"] = "1"
# The copies of the project that tests make then share their compiled code.
os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(__file__).parent / "__pycache__"))
os.environ["OPENBLAS_NUM_THREADS"] = "1"
for name in ("FLAPPYLAB_STORE", "FLAPPYLAB_SCHEDULER"):
    os.environ.pop(name, None)

import numpy as np  # noqa: E402
import pytest  # noqa: E402

from flappylab.agents.neural.tensorflow_setup import start_tensorflow  # noqa: E402
from flappylab.runs.project import Project  # noqa: E402
from flappylab.training.job import Job  # noqa: E402

ROOT = Path(__file__).parents[1]
FLAPPYLAB = [sys.executable, "-m", "flappylab"]
COPIED = ("src", "scripts", "courses", "experiments", "examples", "published", "dvc.yaml")
COPIED += ("params.yaml", "requirements.txt", ".dvc/config", ".dvcignore", ".gitignore")


def settings_of(name, *assignments):
    return experiments_in(ROOT)[name].with_overrides(assignments).settings


def experiments_in(folder):
    return Project(folder / "params.yaml").experiments


def session_of(name, *assignments):
    from flappylab.training.session import Session

    return Session(Job(settings_of(name, *assignments)))


def recording(name):
    return dict(np.load(ROOT / "tests" / "recordings" / f"{name}.npz"))


def played_states(count, history):
    """Stacks of the pilot's frames, newest first, from the empty opening to a screen of pipes."""
    from flappylab.agents.neural.memory import encode
    from flappylab.game.arena import CompiledArena
    from flappylab.game.pilot import pilot_flaps

    settings = settings_of("dqn")
    arena = CompiledArena(settings.setup, np.arange(1))
    frames = [arena.step(pilot_flaps(arena.games, 100)).observations[0].copy() for _ in range(300)]
    newest = np.random.default_rng(0).integers(history, len(frames), (count, 1))
    return encode(settings.encoding, np.array(frames))[newest - np.arange(history)]


def sets(*assignments):
    return [part for assignment in assignments for part in ("--set", assignment)]


def environment(extra=None):
    """As with this Python's environment active, which DVC's stages fall back on."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return os.environ | {"PATH": path} | (extra or {})


def flappylab(*arguments, cwd, ok=True, env=None):
    """Run the command line as a user does."""
    done = subprocess.run(
        [*FLAPPYLAB, *map(str, arguments)],
        cwd=cwd,
        env=environment(env),
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert (done.returncode == 0) == ok, done.stderr
    assert done.stderr[-1:] in ("", "\n"), "a progress bar was left unfinished"
    return done


def start(*arguments, cwd, env=None, program=FLAPPYLAB):
    """The same, in the background and in a process group of its own, as under a terminal."""
    return subprocess.Popen(
        [*program, *map(str, arguments)],
        cwd=cwd,
        env=environment(env),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
    )


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def make_project(folder):
    folder.mkdir(exist_ok=True)
    shutil.copy(ROOT / "params.yaml", folder)
    for name in ("experiments", "examples"):
        shutil.copytree(ROOT / name, folder / name)
    return folder


def run(folder, command, ok=True):
    done = subprocess.run(
        shlex.split(command),
        stdin=subprocess.DEVNULL,
        cwd=folder,
        env=environment(),
        capture_output=True,
        text=True,
    )
    assert (done.returncode == 0) == ok, done.stdout + done.stderr
    return done.stdout + done.stderr


def clone(folder, experiments):
    (folder / ".dvc").mkdir(parents=True)
    for name in COPIED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("numba-*"))
        else:
            shutil.copy(ROOT / name, folder / name)
    text = (folder / "params.yaml").read_text()
    (folder / "params.yaml").write_text(text[: text.index("\ntabular:") + 1] + experiments)
    for command in ("init -q", "config user.name test", "config user.email test@example.com"):
        run(folder, f"git {command}")
    return folder


def commit(folder):
    run(folder, "git add -A")
    run(folder, "git commit -qm published")
    return folder


def stages_run(folder, command="dvc repro"):
    return set(re.findall(r"Running stage '(.*)':", run(folder, command)))


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path / "mon projet é")


def pytest_sessionstart():
    start_tensorflow()  # before a test's own use of Keras fixes its number of threads


def pytest_collection_modifyitems(items):
    """The longest test goes first, so that no worker waits for it at the end."""
    items.sort(key=lambda item: "guides_commands" not in item.name)
