"""The functions of `import flappylab`. The command line calls the same ones.

Each imports what it needs when it is called, so that none waits for another's libraries.
"""

from __future__ import annotations  # or inspect.signature would look up the names left unimported

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flappylab.runs.folder import Run, open_run
from flappylab.runs.project import find_project, find_run

if TYPE_CHECKING:
    from flappylab.agents.policy import Policy
    from flappylab.exact.certificate import Certificate
    from flappylab.playing import AnyPolicy, Evaluated
    from flappylab.reporting.comparison import Comparison
    from flappylab.viewer.watching import Watched

Place = str | os.PathLike[str]


def train(
    name: str,
    overrides: Mapping[str, Any] | Sequence[str] | None = None,
    *,
    params: Place | None = None,
    out: Place | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
    adopt: Place | None = None,
) -> Run:
    """Train an experiment of params.yaml, on all cores, and return its run.

    `overrides` changes settings, as in `{"rewards.crash": -100, "seeds": 5}`; a list of values
    makes a sweep. The run goes to `out`, or else to results/runs/NAME. If that holds a run of other
    settings, one with overrides goes to a folder of its own in runs/.
    """
    from flappylab.training.destination import destination
    from flappylab.training.train import train
    from flappylab.training.workers import Workers

    project = find_project(params)
    listed = project.experiment(name)
    experiment = listed.with_overrides(overrides or {})
    folder = destination(experiment, listed, project) if out is None else Path(out)
    with Workers(
        project.store, workers, scheduler or os.environ.get("FLAPPYLAB_SCHEDULER")
    ) as pool:
        return train(
            experiment, project, folder, pool, fresh, None if adopt is None else Path(adopt)
        )


def load_run(name_or_folder: Place, *, params: Place | None = None) -> Run:
    """A trained run: its `.settings`, and its `.scores` and `.episodes` as data frames."""
    folder = find_run(name_or_folder, params)
    if folder == Path(name_or_folder):
        return open_run(folder)
    return open_run(folder, find_project(params).experiment(folder.name).description)


def load_policy(seed_folder: Place | Run, *, params: Place | None = None) -> Policy:
    """A seed's trained policy; or the median seed's, of a run or an experiment's name."""
    from flappylab.runs.policy_file import open_seed, read_policy

    return read_policy(open_seed(find_run(_place(seed_folder), params)))


def evaluate(
    policy: AnyPolicy | Run,
    env: str | None = None,
    *,
    episodes: int | None = None,
    max_score: int | None = None,
    seed: int | None = None,
    params: Place | None = None,
    **env_options: Any,
) -> Evaluated:
    """Play unseen pipes, and return `.pipes`, `.crashes`, `.pipes_per_crash`, `.games` and more.

    `policy` is one of ours, or its run's name or folder. It may also be any function from a batch
    of observations to a batch of actions, which needs `env`, such as "flappylab/Gym-v0".
    """
    from flappylab import playing

    player = playing.contestant(_place(policy), env, env_options, params)
    return playing.evaluate(player, episodes, max_score, seed)


def certify(
    policy: AnyPolicy | Run,
    env: str | None = None,
    *,
    params: Place | None = None,
    **env_options: Any,
) -> Certificate:
    """Search all play, and return `.never_crashes`, `.expected_score` and `.counterexample`.

    It takes a table, or any policy of the Gymnasium game. A function must not be random, and
    must remember nothing itself.
    """
    from flappylab import playing

    return playing.certify(playing.contestant(_place(policy), env, env_options, params))


def watch(
    policy: AnyPolicy | Run,
    env: str | None = None,
    *,
    gif: Place | None = None,
    frames: int = 400,
    seed: int | None = 0,
    params: Place | None = None,
    **env_options: Any,
) -> Watched:
    """Show a policy in a window; or record one game as a GIF, which a notebook shows."""
    from flappylab.playing import contestant
    from flappylab.viewer.watching import watch

    player = contestant(_place(policy), env, env_options, params)
    return watch(
        player.policy, player.game, player.name, None if gif is None else Path(gif), frames, seed
    )


def compare(
    *runs: Place | Run, params: Place | None = None, out: Place | None = None
) -> Comparison:
    """Set runs, sweeps or `dvc exp` names against the last; or one alone against its own baseline.

    The result has `.table`, `.figure`, `.scores_figure` and `.sentences`. `out` gets them as files.
    """
    from flappylab.reporting.variants import compare

    comparison = compare(runs, params)
    if out is not None:
        comparison.save(Path(out))
    return comparison


def _place(given: Any) -> Any:
    return given.folder if isinstance(given, Run) else given
