"""The rows of the report's tables."""

import json
from collections.abc import Sequence
from itertools import product

import numpy as np

from flappylab.game.episodes import LAST_EPISODES, Tally, pipes_per_crash
from flappylab.reporting import statistics
from flappylab.reporting.claims import Finding
from flappylab.reporting.results import Result
from flappylab.reporting.study import Faithful, Study
from flappylab.reporting.tables import Row
from flappylab.runs.logs import Blocks
from flappylab.settings.experiment import Experiment
from flappylab.settings.layers import setting_values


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
            f"P(beats {study.reference})": statistics.chance_of_beating(result.scores, reference),
        }
        for name, result in results.items()
        if name != study.reference
    }


def at_equal_budgets(results: list[Result]) -> dict[str, Row]:
    """Medians over the seeds, with every run cut to the shortest one's episodes, or frames."""
    episodes = min(len(blocks) for result in results for blocks in result.blocks)
    frames = min(result.frames.min() for result in results)
    table: dict[str, Row] = {}
    for result in results:
        by_episodes = [blocks[:episodes] for blocks in result.blocks]
        by_frames = [blocks[blocks["frames"].cumsum() <= frames] for blocks in result.blocks]
        table[result.name] = {
            "Experiment": result.label,
            "Episodes": episodes,
            "Score by then": _median_of_last_episodes(by_episodes),
            "Converged at": int(np.median(list(map(statistics.convergence, by_episodes)))),
            "Frames": int(frames),
            "Score by those": _median_of_last_episodes(by_frames),
        }
    return table


def _median_of_last_episodes(seeds: list[Blocks]) -> float:
    last = [blocks[-LAST_EPISODES:] for blocks in seeds]
    return float(np.median([pipes_per_crash(b["pipes"].sum(), b["crashes"].sum()) for b in last]))


def milestones(scores: Sequence[float], result: Result) -> str:
    """Where each seed's short evaluations first reach each score."""
    curve, settings, sentences = result.checks(), result.run.settings, []
    seeds = list(zip(settings.seed_numbers, curve.seeds, _cpu_seconds(result), strict=True))
    for score, (seed, checks, seconds) in product(scores, seeds):
        if not len(reached := np.flatnonzero(checks >= score)):
            sentences.append(
                f"Seed {seed} reaches {score:g} in none of its {len(checks)} evaluations."
            )
            continue
        step, since = curve.x[reached[0]], len(checks) - reached[0]
        later = f"and does so in {len(reached)} of its {since} evaluations from there on"
        sentences.append(
            f"Seed {seed} first reaches {score:g} at step {step:,.0f}, after about "
            f"{seconds * step / curve.x[-1] / 3600:.1f} core-hours, "
            f"{later if since > 1 else 'in its last evaluation'}."
        )
    return " ".join(sentences)


def cost(study: Study, result: Result) -> Row:
    """For one seed, at the median. Only a network's run records its time."""
    settings, frames = result.run.settings, result.frames
    if result.has("practice.csv"):
        frames = frames + [rounds.frames.sum() for rounds in result.run.tables("practice.csv")]
    steps = settings.step_budget if not settings.watching.log_block else None
    hours = study.faithful.get(result.name, Faithful()).hours
    return {
        "Experiment": result.label,
        "Frames": steps or int(np.median(frames)),
        "Published hours": None if hours is None else round(hours),
        "Our CPU seconds": round(np.median(_cpu_seconds(result)))
        if result.has("machine.json")
        else None,
    }


def _cpu_seconds(result: Result) -> list[int]:
    files = (result.run.reader(seed)("machine.json") for seed in result.run.settings.seed_numbers)
    return [json.loads(data)["cpu_seconds"] for data in files]


def verdict_row(number: int, finding: Finding) -> Row:
    return {
        "No.": number,
        "Claim": finding.claim,
        "Measure": finding.measure,
        "Ours": finding.estimate,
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
