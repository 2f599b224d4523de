"""The command line. Each command imports only what it needs, so that all start quickly."""

import json
import signal
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from flappylab.errors import FlappyError
from flappylab.runs.folder import Seed, open_run, open_seed
from flappylab.runs.project import find_project, find_run, start_project
from flappylab.runs.tensorflow_setup import start_tensorflow

app = typer.Typer(
    help="Replicate Flappy Bird reinforcement learning.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
stage = typer.Typer(
    help="The pipeline's other stages, which `dvc repro` calls.", rich_markup_mode=None
)
app.add_typer(stage, name="stage")

Params = Annotated[
    Path | None, Option(help="The settings file. [default: the nearest params.yaml]")
]
RunName = Annotated[
    str, Argument(help="An experiment or a run's folder, for its median seed; or a seed's folder.")
]
GapTops = Annotated[Path | None, Option(help="A file with one gap top a line, used in order.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
PipesSeed = Annotated[int | None, Option(min=0, help="Picks the random pipes.")]


@app.command()
def check(params: Params = None) -> None:
    """Check every experiment's settings."""
    project = find_project(params)
    for experiment in project.experiments.values():
        experiment.courses()
    print(f"The settings are valid: {', '.join(project.experiments) or 'no experiments'}")


@app.command()
def train(
    name: Annotated[str, Argument(help="An experiment in params.yaml.")],
    params: Params = None,
    assignments: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Override a setting.")
    ] = None,
    out: Annotated[
        Path | None, Option(help="The run's folder. [default: results/runs/NAME]")
    ] = None,
    workers: Annotated[
        int | None, Option(min=1, max=1024, help="Local processes. [default: one a core]")
    ] = None,
    scheduler: Annotated[
        str | None,
        Option(metavar="ADDRESS", envvar="FLAPPYLAB_SCHEDULER", help="Use this Dask cluster."),
    ] = None,
    fresh: Annotated[
        bool, Option("--fresh", help="Discard these seeds' checkpoints first.")
    ] = False,
) -> None:
    """Train an experiment's seeds."""
    from flappylab.runs.train import train
    from flappylab.runs.workers import Workers

    project = find_project(params)
    experiment = project.experiment(name).with_overrides(assignments or [])
    folder = out or project.runs / name
    print(train(experiment, folder, project.store, Workers(workers, scheduler), fresh))


@app.command()
def evaluate(
    run: RunName,
    episodes: Annotated[int | None, Option(min=1, max=10_000, help="Games to play.")] = None,
    max_score: Annotated[int | None, Option(min=1, max=10**9, help="Stop a game here.")] = None,
    seed: PipesSeed = None,
    gap_tops: GapTops = None,
    package: Annotated[
        bool, Option("--package", help="Play flappy-bird-gymnasium itself.")
    ] = False,
    as_json: AsJson = False,
    params: Params = None,
) -> None:
    """Play a trained policy on unseen pipes."""
    from flappylab.runs.evaluate import evaluate_seed

    chosen = _open_to_play(run, params)
    _print(evaluate_seed(chosen, episodes, max_score, seed, gap_tops, package), as_json)


@app.command()
def certify(
    run: RunName,
    out: Annotated[
        Path | None,
        Option(help="Where to write a crashing course. [default: RUN-SEED-crash.txt]"),
    ] = None,
    as_json: AsJson = False,
    params: Params = None,
) -> None:
    """Decide whether a table can ever crash. If so, write the gap tops that make it."""
    from flappylab.runs.proofs import certify_seed

    _print(certify_seed(open_seed(find_run(run, params)), out), as_json)


@app.command()
def report(
    study: Annotated[str | None, Argument(help="Draw only this folder of experiments/.")] = None,
    params: Params = None,
) -> None:
    """Write the figures, tables and verdicts for the experiments that are trained."""
    from flappylab.reporting.report import report

    print(report(find_project(params), study))


@app.command()
def diff(
    a: Annotated[str, Argument(help="An experiment or a run's folder.")],
    b: Annotated[str, Argument(help="Another.")],
    figure: Annotated[Path, Option(help="Where to draw the curves, as PNG and PDF.")] = Path(
        "diff.png"
    ),
    params: Params = None,
) -> None:
    """Compare two runs: their settings, their curves, and the chance that A beats B."""
    from flappylab.reporting.diff import diff

    print(diff(open_run(find_run(a, params)), open_run(find_run(b, params)), figure))


@app.command()
def watch(
    run: RunName,
    gif: Annotated[Path | None, Option(help="Record one game here, with no window.")] = None,
    frames: Annotated[int, Option(min=1, max=3000, help="The GIF's greatest length.")] = 400,
    gap_tops: GapTops = None,
    seed: PipesSeed = 0,
    params: Params = None,
) -> None:
    """Watch a trained agent, with its Q-values and what it sees."""
    from flappylab.runs.policy_file import read_policy
    from flappylab.viewer.gif import record
    from flappylab.viewer.match import Match, env_of
    from flappylab.viewer.window import show

    chosen = _open_to_play(run, params)
    match = Match(env_of(chosen.run.settings, gap_tops), read_policy(chosen), seed)
    if gif:
        record(match, gif, frames)
    else:
        show(match, f"flappylab: {chosen.run.name}")
    print(f"Best score: {match.best}")


@app.command()
def play(gap_tops: GapTops = None, seed: PipesSeed = None) -> None:
    """Play the classic game yourself: Space flaps."""
    from flappylab.game.envs import ClassicEnv
    from flappylab.viewer.match import Match
    from flappylab.viewer.window import show

    match = Match(ClassicEnv(gap_tops), None, seed)
    show(match, "flappylab")
    print(f"Best score: {match.best}")


@app.command()
def prune(params: Params = None) -> None:
    """Delete all checkpoints, and the runs of experiments that params.yaml no longer has."""
    from flappylab.runs.prune import prune

    for folder in prune(find_project(params)):
        print(f"Deleted {folder}")


@app.command()
def init(folder: Annotated[Path, Argument(metavar="DIR")]) -> None:
    """Write params.yaml and experiments/, for use outside a clone."""
    start_project(folder)
    print(f"Ready. In {folder}, run `flappylab train q_mild`, then `flappylab report`.")


@stage.command()
def settings(params: Params = None) -> None:
    """Check the settings, and write each experiment's to results/settings/."""
    from flappylab.runs.stamps import write_settings

    write_settings(find_project(params))


@stage.command()
def fingerprints(params: Params = None) -> None:
    """Update results/fingerprints/, by which DVC tells whether a slow stage is stale."""
    from flappylab.runs.stamps import write_fingerprints

    write_fingerprints(find_project(params))


@stage.command()
def baselines(params: Params = None) -> None:
    """Write results/baselines.json: random play and the package's own model."""
    from flappylab.runs.baselines import write_baselines

    write_baselines(find_project(params))


@stage.command()
def clock(params: Params = None) -> None:
    """Write results/clock.json: the tabular learner's frames a second."""
    from flappylab.runs.clock import write_clock

    write_clock(find_project(params))


@stage.command()
def safety(params: Params = None) -> None:
    """Write results/safety.json: the states from which every course can be survived."""
    from flappylab.runs.proofs import write_safety

    write_safety(find_project(params))


@stage.command()
def crash_sites(params: Params = None) -> None:
    """Write results/crash-sites.csv: where the first tabular experiment's agents crash."""
    from flappylab.runs.proofs import write_crash_sites

    write_crash_sites(find_project(params))


def _open_to_play(run: str, params: Path | None) -> Seed:
    """TensorFlow is set up here, since in a user's own program that is left to the user."""
    seed = open_seed(find_run(run, params))
    if seed.stands_in:
        print(
            f"{run}: the median seed's policy is not here; seed {seed.number} plays",
            file=sys.stderr,
        )
    if seed.run.settings.family != "tabular":
        start_tensorflow(threads=1)
    return seed


def _print(result: Mapping[str, object], as_json: bool) -> None:
    if as_json:
        print(json.dumps(result))
        return
    for key, value in result.items():
        shown = f"{value:,.2f}" if isinstance(value, float) else "-" if value is None else value
        print(f"{key:<20} {shown}")


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as on Ctrl-C
    try:
        app(prog_name="flappylab")
    except FlappyError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        sys.exit(
            f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}"
        )
