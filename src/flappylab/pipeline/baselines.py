"""What the Gymnasium DQNs are measured against: random play, and the package's own model."""

from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from flappylab.agents.evaluation import evaluate
from flappylab.agents.function_policy import FunctionPolicy
from flappylab.files import json_bytes, write_file
from flappylab.game.definitions import Setup
from flappylab.game.episodes import tally
from flappylab.game.sprites import asset
from flappylab.runs.project import Project
from flappylab.settings.common import Evaluation

# The games of the published gym_dqn. They are fixed here, so that no variant moves a baseline.
SEEDS, GAMES, MAX_SCORE = 10, 100, 1000


class PackageModel:
    """The 12-feature model that the package ships. Its value head cannot change an action.

    It computes in float64, so that no CPU's rounding turns an action. States recur, so it
    remembers its answers.
    """

    def __init__(self) -> None:
        with h5py.File(asset("model/model.h5")) as file:
            *self._hidden, _, self._advantages = [
                [np.float64(file[layer][name][()]) for name in file[layer].attrs["weight_names"]]
                for layer in file.attrs["layer_names"]
            ]
        self._known: dict[bytes, bool] = {}

    def __call__(self, features: NDArray[Any]) -> NDArray[np.bool_]:
        inputs = features.astype(np.float32)
        keys = inputs.view(f"V{inputs[0].nbytes}").ravel().tolist()
        flaps = list(map(self._known.get, keys))
        if new := [index for index, flap in enumerate(flaps) if flap is None]:
            for index, flap in zip(new, self._decide(inputs[new]).tolist(), strict=True):
                flaps[index] = self._known[keys[index]] = flap
        return np.array(flaps)

    def _decide(self, units: NDArray[Any]) -> NDArray[np.bool_]:
        for kernel, bias in self._hidden:
            units = units @ kernel + bias
            units = np.maximum(units, 0) + np.expm1(np.minimum(units, 0))  # ELU
        advantages = units @ self._advantages[0] + self._advantages[1]
        return advantages[:, 1] > advantages[:, 0]


def write_baselines(project: Project) -> None:
    policy, results = FunctionPolicy(PackageModel(), Setup("features")), {}
    for name, epsilon in (("Random actions", 1.0), ("The package's model", 0.0)):
        test = Evaluation(games=GAMES, max_score=MAX_SCORE, epsilon=epsilon)
        results[name] = [tally(evaluate(policy, test, seed)) for seed in range(SEEDS)]
    write_file(project.results / "baselines.json", json_bytes(results))
