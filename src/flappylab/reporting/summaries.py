"""The rows of the report's tables."""

from collections.abc import Sequence

import numpy as np

from flappylab.game.episodes import Tally
from flappylab.reporting import statistics
from flappylab.reporting.claims import CHANCE, FACTOR, Finding
from flappylab.reporting.results import Result
from flappylab.reporting.study import Faithful, Study
from flappylab.reporting.tables import Row, shown
from flappylab.settings.experiment import Experiment
from flappylab.settings.layers import setting_values

SURVIVAL = {
    statistics.REPRODUCED: "holds",
    statistics.NOT_REPRODUCED: "reverses",
    statistics.INCONCLUSIVE: "unclear",
}


def spread(tallies: Sequence[Tally]) -> dict[str, float]:
    scores = [total.score for total in tallies]
    return {
        "Seeds": len(scores),
        "Median": float(np.median(scores)),
        "IQM": statistics.interquartile_mean(scores),
        "Mean": float(np.mean(scores)),
        "Lowest": min(scores),
        "Highest": max(scores),
        "Capped": sum(total.capped for total in tallies),
    }


def comparisons(study: Study, results: dict[str, Result]) -> dict[str, Row]:
    if study.reference not in results:
        return {}
    reference = results[study.reference].scores
    return {
        name: {
            "Experiment": result.label,
            "Seeds": result.run.settings.seeds,
            f"P(beats {results[study.reference].run.label})": statistics.chance_of_beating(
                result.scores, reference
            ),
        }
        for name, result in results.items()
        if name != study.reference
    }


def exact_rows(results: dict[str, Result]) -> dict[str, Row]:
    """Over the seeds whose policy is stored and can crash, beside those seeds' usual scores."""
    rows: dict[str, Row] = {}
    for name, result in results.items():
        usual = dict(zip(result.run.settings.seed_numbers, result.scores, strict=True))
        exact = {a.seed: a.exact_score for a in result.assessments if a.exact_score is not None}
        if scores := list(exact.values()):
            rows[name] = {
                "Experiment": result.label,
                "Policies": len(scores),
                "Sampled": float(np.median([usual[seed] for seed in exact])),
                "Exact": float(np.median(scores)),
                "Lowest": min(scores),
                "Highest": max(scores),
            }
    return rows


def log_rows(study: Study, results: dict[str, Result]) -> dict[str, Row]:
    """Where the end of each of the authors' logs stands among our seeds."""
    rows: dict[str, Row] = {}
    for name, faithful in study.faithful.items():
        if name in results and (theirs := faithful.log_facts.get("last_1000")):
            ours = [statistics.last_score(blocks, 1000) for blocks in results[name].blocks]
            rows[name] = {
                "Experiment": results[name].label,
                "Log": theirs,
                "Median": float(np.median(ours)),
                "Percentile": round(statistics.percentile_of(theirs, ours)),
            }
    return rows


def cost(study: Study, result: Result) -> Row:
    """For one seed, at the median. Only a network's run records its time."""
    settings, frames = result.run.settings, result.frames
    if result.has("practice.csv"):
        logs = result.run.tables("practice.csv")
        if settings.step_budget:  # it stops at its proof
            proofs = (log.step[log.counterexamples == 0] for log in logs)
            frames = np.array([min(steps, default=settings.step_budget) for steps in proofs])
        else:
            frames = frames + [log.frames.sum() for log in logs]
    elif settings.step_budget and not settings.watching.log_block:
        frames = np.array([settings.step_budget])
    hours = study.faithful.get(result.name, Faithful()).hours
    return {
        "Experiment": result.label,
        "Frames": int(np.median(frames)),
        "Published hours": None if hours is None else round(hours),
        "Our CPU seconds": round(np.median(result.cpu_seconds))
        if result.has("machine.json")
        else None,
    }


def verdict_row(number: int, finding: Finding) -> Row:
    cut = {"episodes": finding.equal_episodes, "frames": finding.equal_frames}
    return {
        "No.": number,
        "Claim": finding.claim,
        "Verdict": f"{finding.verdict}: {finding.note}" if finding.note else finding.verdict,
        "What to expect": _expectation(finding),
        "At equal budgets": "; ".join(
            f"{SURVIVAL[statistics.comparison_verdict(chance)]} by {clock}"
            for clock, chance in cut.items()
            if chance
        ),
    }


def _expectation(finding: Finding) -> str:
    if not (estimate := finding.estimate):
        return ""
    ours, low, high = map(shown, estimate)
    if finding.measure == CHANCE:
        share, least, most = (round(100 * value) for value in estimate)
        return f"True of {share}% of pairs of seeds (95% interval {least} to {most}%)"
    if finding.measure == FACTOR:
        return (
            f"{low} to {high} times a seed's earlier score or {finding.published or 1:g}, "
            f"whichever is higher, over {finding.seeds} seeds"
        )
    if finding.seeds == 1:
        return f"{ours} from our one seed"
    return (
        f"Typically {ours}; {finding.reached} of {finding.seeds} seeds are at or above the figure"
    )


def deviations(
    study: Study, experiments: dict[str, Experiment], results: dict[str, Result]
) -> list[Row]:
    rows: list[Row] = []
    for deviation in study.deviations:
        name, ours = deviation.experiment, deviation.ours
        if name in experiments:
            settings = results[name].run.settings if name in results else experiments[name].settings
            values = setting_values(settings)
            changed = results[name].departures if name in results else []
            if not ours or any(change.split()[0] in deviation.keys for change in changed):
                ours = ", ".join(f"{key}: {values.get(key, 'null')}" for key in deviation.keys)
        rows.append(
            {
                "Point": deviation.point,
                "The text": deviation.text,
                "The code": deviation.code,
                "Here": ours,
            }
        )
    return rows
