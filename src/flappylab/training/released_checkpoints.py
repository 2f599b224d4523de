"""Checkpoints of format 1.

They do not record their settings, and their folder's name cannot be computed again. So one is
taken over if it fits a seed's arrays and ε, and today's code repeats the start of its log.
"""

from pathlib import Path

import numpy as np

from flappylab.errors import FlappyError
from flappylab.game.episodes import episodes_of
from flappylab.runs.folder import seed_name
from flappylab.state import Snapshot
from flappylab.training.archives import read_archive
from flappylab.training.context import Context
from flappylab.training.job import Job
from flappylab.training.session import Session
from flappylab.training.store import Shelf, checkpoints_in

FOLDERS = "[0-9a-f]" * 16
REPEATS, RESEMBLES = 1e-3, 0.3  # relative errors of the first logged loss and mean Q


def adopt_checkpoint(job: Job, shelf: Shelf, context: Context) -> None:
    """Copy the seed's latest checkpoint of format 1, if there is one, to the shelf."""
    budget, found = job.settings.step_budget or 0, {}
    for folder in [job.adopts] if job.adopts else sorted(context.store.glob(FOLDERS)):
        paths = checkpoints_in(folder / seed_name(job.seed), "npz")
        if steps := [steps for steps in paths if steps <= budget]:
            found[paths[steps[0]]] = steps[0]
    if not found:
        return
    errors = dict.fromkeys(found, 0.0) if job.adopts else _errors_of_openings(job, found, context)
    fitting = [path for path in found if errors[path] < RESEMBLES and _fits(job, path)]
    if job.adopts and not fitting:
        raise FlappyError(f"--adopt: {next(iter(found))} was made with other settings")
    repeated = [path for path in fitting if errors[path] < REPEATS]
    if len(repeated) == 1:
        session, path = Session(job), repeated[0]
        shelf.save_checkpoint(job.seed, found[path], _migrated(path, session), {})
        context.say(f"Seed {job.seed} takes over {path}, of format 1")
        return
    for path in fitting:
        context.say(
            f"{path} may hold these settings, but its format cannot tell. It is not used. "
            f"If it does, stop, and add: --adopt {path.parents[1]}"
        )


def _errors_of_openings(job: Job, found: dict[Path, int], context: Context) -> dict[Path, float]:
    """Train to each one's first row of training.csv, or to its end if that comes sooner."""
    openings, errors = {}, dict.fromkeys(found, np.inf)
    for path, steps in found.items():
        if stored := read_archive(path, "records/"):
            rows, sums = stored["records"]["training"], stored["records"]["sums"]
            openings[path] = rows[0, :3] if len(rows) else np.array([steps, *sums[:2]])
    session = Session(job, context.threads)
    log = session.watchers["training"]
    for path, (step, *theirs) in sorted(openings.items(), key=lambda item: item[1][0]):
        while session.agent.steps < step and not len(log.snapshot()["rows"]):
            session.advance()
        now = log.snapshot()
        ours = now["rows"][0, 1:3] if len(now["rows"]) else np.array([now["loss"], now["mean_q"]])
        if session.agent.steps == step and ours.all():
            errors[path] = np.abs(np.divide(theirs, ours) - 1).max()
    return errors


def _fits(job: Job, path: Path) -> bool:
    """Its arrays have the right shapes, its checks the right steps, and ε goes on smoothly."""
    session = Session(job)
    try:
        session.restore(snapshot := _migrated(path, session))
    except ValueError, KeyError:
        return False
    checks, rows = job.settings.watching.checks, snapshot["checks"]["rows"].reshape(-1, 4)
    assert checks is not None
    if len(rows) > session.agent.steps // checks.every or (rows[:, 1] != checks.games).any():
        return False
    epsilons = snapshot["training"]["rows"].reshape(-1, 4)[-2:, 3]
    if len(epsilons) < 2:
        return True
    return bool(abs(session.advance().epsilon - epsilons[1]) <= 2 * np.ptp(epsilons) + 1e-12)


def _migrated(path: Path, session: Session) -> Snapshot:
    """It raises ValueError or KeyError if the checkpoint is of another kind of agent."""
    old, template = read_archive(path) or {}, session.snapshot()
    new = template | {part: old[part] for part in ("arena", "present", "past") if part in template}
    records = old["records"]
    for part in {"learner", "chosen"} & old.keys():  # their arrays were numbered, in this order
        arrays = [old[part][str(index)] for index in range(len(old[part]))]
        new[part] = dict(zip(template["learner"], arrays, strict=True))
    new["agent"] = template["agent"] | old["agent"]
    if "replay" in template:
        new["agent"]["steps"], new["agent"]["clock"] = map(np.array, old["agent"]["counts"])
        new["agent"]["episodes"] = np.array(len(records["episodes"]))
        new["replay"] = old["replay"]
        new["replay"]["rounds"], new["replay"]["draws"] = map(np.array, old["replay"]["counts"])
    new["episodes"] = {"episodes": episodes_of(*records["episodes"].T)}
    sums = dict(zip(("loss", "mean_q", "updates"), map(np.array, records["sums"]), strict=True))
    new["training"], new["checks"] = (
        sums | {"rows": records["training"]},
        {"rows": records["checks"]},
    )
    if "validation" in template or "trials" in records:
        new["validation"] = template["validation"] | {"rows": records["trials"]}
    return new | {"run": old["run"] | {"cpu_kinds": np.array(["an unrecorded CPU"])}}
