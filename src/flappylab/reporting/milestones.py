"""How much training each seed needs to reach a score, by its short evaluations."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from flappylab.reporting.results import Result
from flappylab.reporting.tables import Row


def milestone_rows(scores: Sequence[float], result: Result) -> dict[str, Row]:
    """A seed records only its whole time, so the hours are that time's share by steps."""
    curve, rows = result.checks(), dict[str, Row]()
    if not len(curve.x):
        return rows
    seeds = zip(result.run.settings.seed_numbers, curve.seeds, result.cpu_seconds, strict=True)
    for score, (seed, checks, seconds) in product(scores, seeds):
        reached = np.flatnonzero(checks >= score)
        end = reached[0] if len(reached) else len(checks) - 1
        step, later = int(curve.x[end]), checks[end + 1 :]
        within = "" if len(reached) else "not in "
        rows[f"{result.name}/{score:g}/{seed}"] = {
            "Experiment": result.label,
            "To score": f"{score:g}",
            "Seed": seed,
            "Steps": f"{within}{step:,}",
            "Hours on a core": f"{within}{seconds * step / curve.x[-1] / 3600:.1f}",
            "Later evaluations as high": f"{sum(later >= score)} of {len(later)}"
            if len(later)
            else None,
        }
    return rows
