"""A stand-in for the user's function, which shows whether the code around it has changed."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from flappylab.agents.custom.agent import CustomAgent
from flappylab.agents.custom.settings import Custom
from flappylab.agents.evaluation import evaluate
from flappylab.settings.common import Evaluation
from flappylab.settings.inputs import Inputs


def probe_surroundings(settings: Custom) -> list[float]:
    code = {Path("flappylab_probe.py").absolute(): f"from {__name__} import train"}
    sums: list[float] = []
    stand_in = settings.changed(
        forgiving=True, trainer="flappylab_probe.py:train", options={"sums": sums}
    )
    agent, frames = CustomAgent(stand_in, Inputs(code=code), seed=0), 0
    while agent.progress < 1:
        frames += agent.play_round().episodes["frames"].sum()
    games = evaluate(agent.policy, Evaluation(games=8, max_score=3, epsilon=0.1), seed=0)
    return [*sums, frames, *games["score"], *games["frames"]]


def train(make_env: Callable[..., Any], seed: int, sums: list[float]) -> Callable[..., Any]:
    for env, flaps in ((make_env(), 0), (make_env(4), np.zeros(4, int))):
        env.reset()
        steps = [env.step(flaps + (frame % 18 == 0)) for frame in range(300)]
        sums += [float(np.sum([step[part] for step in steps], dtype=float)) for part in range(3)]
    return lambda observations: np.arange(len(observations)) % 2
