"""The stages that analyse the classic game: its safe states, and where the article's agent dies."""

from typing import cast

import numpy as np

from flappylab.agents.tabular.crash_sites import OUTCOMES, crash_sites
from flappylab.agents.tabular.grid import WIDEST_STEP
from flappylab.agents.tabular.policy import TablePolicy
from flappylab.exact.safety import safe_states
from flappylab.files import csv_bytes, json_bytes, write_file
from flappylab.game.course import RANDOM_COURSE
from flappylab.game.definitions import CLASSIC
from flappylab.game.physics import new_games
from flappylab.game.rules import make_rules
from flappylab.game.streams import Purpose, stream
from flappylab.runs.folder import open_run, seed_name
from flappylab.runs.policy_file import Seed, read_policy
from flappylab.runs.project import Project

CRASH_SITE_FRAMES = 2_000_000  # for each seed


def write_safety(project: Project) -> None:
    safety = safe_states(make_rules(CLASSIC))
    counts = {"states": safety.safe.size, "safe_states": int(safety.safe.sum())}
    data = json_bytes(counts | {"start_is_safe": safety.start_is_safe})
    write_file(project.results / "safety.json", data)


def write_crash_sites(project: Project, name: str) -> None:
    """For the seeds of this tabular experiment, on unseen pipes."""
    counts = np.zeros((2 * WIDEST_STEP + 1, len(OUTCOMES)), np.int64)
    if (project.runs / name).is_dir() and not (run := open_run(project.runs / name)).is_sweep:
        for seed in run.settings.seed_numbers:
            policy = cast(TablePolicy, read_policy(Seed(run, run.folder / seed_name(seed))))
            game, q = new_games(stream(seed, Purpose.EVALUATION))[0], policy.q.reshape(-1)
            rules = make_rules(CLASSIC, policy.setup.gap)
            counts += crash_sites(game, rules, RANDOM_COURSE, policy.grid, q, CRASH_SITE_FRAMES)
    rows = [[step, *row] for step, row in enumerate(counts.tolist(), -WIDEST_STEP)]
    write_file(project.results / "crash-sites.csv", csv_bytes([("step", *OUTCOMES), *rows]))
