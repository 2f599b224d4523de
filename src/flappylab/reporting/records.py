"""Our strongest agents beside the best published ones."""

import numpy as np

from flappylab.reporting.claims import NOT_RUN, WITHHELD
from flappylab.reporting.results import Result
from flappylab.reporting.study import Record, Study
from flappylab.reporting.tables import Row


def record_rows(study: Study, results: dict[str, Result]) -> dict[str, Row]:
    return {name: _row(name, record, results.get(name)) for name, record in study.records.items()}


def condition_rows(study: Study, results: dict[str, Result]) -> dict[str, Row]:
    return {
        name: {"Agent": name, "Source": record.source, "Differences": record.conditions}
        for name, record in study.records.items()
        if name in results
    }


def _row(name: str, record: Record, result: Result | None) -> Row:
    return {
        "Agent": name,
        "Task": record.task,
        "Published": round(record.published),
        "Target": round(record.target),
        "Ours": int(np.median(lower_bounds(result))) if result and not result.departures else None,
        "Seeds": result.run.settings.seeds if result else 0,
        "Outcome": _outcome(record, result) if result else NOT_RUN,
    }


def _outcome(record: Record, result: Result) -> str:
    """A table's target is a certificate and so many pipes played; a network's, a lower bound."""
    settings = result.run.settings
    if result.departures:
        return f"{WITHHELD}: {'; '.join(result.departures)}"
    if result.has("practice.csv"):
        proofs = proved_seeds(result)
        pipes = int(np.median([tally.pipes for tally in result.run.tallies]))
        met = proofs > settings.seeds / 2 and pipes >= record.target
        return (
            f"target {'met' if met else 'missed'}: {proofs} seeds certified never to crash; "
            f"{pipes:,} pipes played"
        )
    if (bound := np.median(lower_bounds(result))) >= record.target:
        return "target met"
    return f"{'ahead' if bound > record.published else 'behind'}; target missed"


def proved_seeds(result: Result) -> int:
    """The seeds whose last search found no crash."""
    if not result.has("practice.csv"):
        return 0
    return sum(int(log.counterexamples.iloc[-1] == 0) for log in result.run.tables("practice.csv"))


def lower_bounds(result: Result) -> list[float]:
    return [tally.lower_bound for tally in result.run.tallies]
