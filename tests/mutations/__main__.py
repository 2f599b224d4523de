"""`python -m tests.mutations [NUMBER...]`, after `make replicate`. It works in a copy."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from flappylab.runs.project import CHECKOUT, Project
from tests.mutations.changes import CHANGES


def ask(folder, *command):
    env = os.environ | {"PYTHONPATH": str(folder / "src")}
    arguments = [sys.executable, "-m", *command, "--json"]
    done = subprocess.run(arguments, cwd=folder, env=env, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def faults_of(change, folder, slow):
    path = folder / "src/flappylab" / change.file
    text = path.read_text()
    if text.count(change.old) != 1:
        return [f"{change.old!r} is in the file {text.count(change.old)} times"]
    path.write_text(text.replace(change.old, change.new))
    stale = set(ask(folder, "flappylab", "status")["train"]) & slow
    missed = sorted(change.stale & slow - stale) + sorted(
        {change.stage} - set(ask(folder, "dvc", "status"))
    )
    path.write_text(text)
    return [f"{name} is not stale" for name in missed] + [
        f"{name} is stale" for name in sorted(stale - change.stale)
    ]


if __name__ == "__main__":
    numbers, failed = list(map(int, sys.argv[1:])) or range(1, len(CHANGES) + 1), 0
    slow = {e.name for e in Project(CHECKOUT / "params.yaml").pipeline if not e.is_quick}
    with tempfile.TemporaryDirectory() as scratch:
        left_out = shutil.ignore_patterns(".venv*", ".flappylab", "*.zip")
        copy = shutil.copytree(CHECKOUT, Path(scratch, "copy"), ignore=left_out)
        for number in numbers:
            change = CHANGES[number - 1]
            faults = faults_of(change, copy, slow)
            failed += bool(faults)
            print(
                f"{number}. {change.file}: {change.new}: {'; '.join(faults) or 'right'}", flush=True
            )
    print(f"{len(numbers) - failed} passed, {failed} failed")
    sys.exit(bool(failed))
