"""The fingerprints of experiments under today's code. Each is computed once, by a worker."""

from collections.abc import Sequence
from pathlib import Path

from flappylab.agents.families import family_of
from flappylab.files import json_bytes, read_json, write_file
from flappylab.runs.origin import Fingerprint, digest_of
from flappylab.settings.experiment import Experiment
from flappylab.settings.layers import stored_form
from flappylab.training.source import library_versions, source_digest
from flappylab.training.workers import Task, Workers

CACHE = "fingerprints"  # in the store


def current_fingerprints(
    experiments: Sequence[Experiment], workers: Workers
) -> dict[str, list[Fingerprint]]:
    """By experiment, one for each point."""
    paths: dict[str, list[Path]] = {experiment.name: [] for experiment in experiments}
    missing = {}
    for experiment in experiments:
        for point in experiment.points:
            alike = family_of(point).miniatures(point) or [point]
            key = [
                source_digest(),
                library_versions(),
                experiment.is_sweep,
                *map(stored_form, alike),
            ]
            paths[experiment.name].append(path := workers.store / CACHE / f"{digest_of(key)}.json")
            if not path.exists():
                missing[path] = Task("miniature:fingerprint", point, experiment.is_sweep)
    for index, future in workers.run(list(missing.values()), "fingerprints"):
        write_file(list(missing)[index], json_bytes(future.result()))
    return {name: list(map(read_json, files)) for name, files in paths.items()}


def compile_apart(experiment: Experiment, workers: Workers) -> None:
    """A worker that compiles the kernels holds 150 MB more for good, so let one do it, and end it.

    A known fingerprint does not mean that they are compiled: the store may be another machine's.
    """
    if not workers.scheduler:
        task = Task("miniature:fingerprint", experiment.points[0], False)
        for _, future in workers.run([task], "compiling"):
            future.result()
        workers.renew()
