"""The rows of the report's tables."""

import json
from collections.abc import Sequence

import numpy as np

from flappylab.reporting import statistics
from flappylab.reporting.claims import Finding
from flappylab.reporting.results import Result
from flappylab.reporting.study import Faithful, Study
from flappylab.reporting.tables import Cell, Row, shown
from flappylab.runs.scores import LAST_EPISODES, Tally, tally
from flappylab.settings.layers import setting_values
from flappylab.settings.neural import Neural
from flappylab.settings.params import Experiment


def spread(tallies: Sequence[Tally]) -> dict[str, Cell]:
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


def with_interval(estimate: statistics.Estimate) -> str:
    return "{} ({} to {})".format(*map(shown, estimate))


def comparisons(study: Study, results: dict[str, Result]) -> dict[str, Row]:
    if study.reference not in results:
        return {}
    reference = results[study.reference].run.scores
    return {
        name: {
            "Experiment": result.label,
            "Seeds": result.run.settings.seeds,
            f"P(beats {study.reference})": with_interval(
                statistics.chance_of_beating(result.run.scores, reference)
            ),
        }
        for name, result in results.items()
        if name != study.reference
    }


def at_equal_budgets(results: list[Result]) -> dict[str, Row]:
    """Medians over the seeds, with every run cut to the shortest one's episodes, or frames."""
    episodes = min(len(rows) for result in results for rows in result.episodes)
    frames = min(result.frames.min() for result in results)
    table: dict[str, Row] = {}
    for result in results:
        by_episodes = [rows[:episodes] for rows in result.episodes]
        by_frames = [rows[rows[:, 1].cumsum() <= frames] for rows in result.episodes]
        scores = [
            float(np.median([tally(rows[-LAST_EPISODES:]).score for rows in cut]))
            for cut in (by_episodes, by_frames)
        ]
        table[result.name] = {
            "Experiment": result.label,
            "Episodes": episodes,
            "Score by then": scores[0],
            "Converged at": int(np.median([statistics.convergence(rows) for rows in by_episodes])),
            "Frames": int(frames),
            "Score by those": scores[1],
        }
    return table


def milestone(score: float, result: Result) -> str:
    """Where each seed's short evaluations first reach a score."""
    curve, sentences = result.checks(), []
    for seed, scores in zip(result.run.settings.seed_numbers, curve.seeds, strict=True):
        reached = np.flatnonzero(scores >= score)
        if len(reached):
            since = len(scores) - reached[0]
            later = f"and does so in {len(reached)} of its {since} evaluations from there on"
            sentences.append(
                f"Seed {seed} first reaches {score:g} at step {curve.x[reached[0]]:,.0f}, "
                f"{later if since > 1 else 'in its last evaluation'}."
            )
        else:
            sentences.append(
                f"Seed {seed} reaches {score:g} in none of its {len(scores)} evaluations."
            )
    return " ".join(sentences)


def cost(study: Study, result: Result, frames_per_second: int | None) -> Row:
    """For one seed, at the median. A table's time is its frames at the given rate."""
    settings, seconds = result.run.settings, None
    if isinstance(settings, Neural):
        files = (seed / "machine.json" for seed in result.run.seed_folders)
        seconds = float(np.median([json.loads(f.read_bytes())["cpu_seconds"] for f in files]))
        frames = float(settings.steps)
    elif settings.practice_rounds:  # most of whose time goes to the search, not to frames
        practised = [rounds.frames.sum() for rounds in result.tables("practice.csv")]
        frames = np.median(result.frames + practised)
    else:
        frames = np.median(result.frames)
        seconds = frames / frames_per_second if frames_per_second else None
    hours = study.faithful.get(result.name, Faithful()).hours
    return {
        "Experiment": result.label,
        "Frames": int(frames),
        "Published hours": None if hours is None else round(hours),
        "Our CPU seconds": seconds,
    }


def verdict_row(number: int, finding: Finding) -> Row:
    evidence = ""
    if finding.ours is not None and finding.low is not None and finding.high is not None:
        evidence = with_interval(statistics.Estimate(finding.ours, finding.low, finding.high))
    return {
        "No.": number,
        "Claim": finding.claim,
        "Ours": evidence if finding.published is not None or not evidence else f"P = {evidence}",
        "Percentile": None if finding.percentile is None else round(finding.percentile),
        "Seeds": finding.seeds,
        "Verdict": f"{finding.verdict}: {finding.note}" if finding.note else finding.verdict,
    }


def deviations(
    study: Study, experiments: dict[str, Experiment], results: dict[str, Result]
) -> list[Row]:
    rows: list[Row] = []
    for deviation in study.deviations:
        name, ours = deviation.experiment, deviation.ours
        if name in experiments:
            values = setting_values(
                results[name].run.settings if name in results else experiments[name].settings
            )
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
