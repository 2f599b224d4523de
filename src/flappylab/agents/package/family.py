"""The package's models' entry in the registry."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from flappylab.agents.family import Family
from flappylab.game.definitions import Setup
from flappylab.settings.common import Evaluation, Settings, Watching
from flappylab.settings.inputs import Inputs

if TYPE_CHECKING:
    from flappylab.agents.agent import Agent
    from flappylab.agents.policy import Policy

USUAL_SCORE, PIPE_SECONDS = 6000, {"features": 5e-5, "lidar": 3e-2}  # for rough times


class Package(Settings):
    family = "package"
    defaults = {"seeds": 1}

    observation: Literal["features", "lidar"]
    evaluation: Evaluation

    def plain_setup(self) -> Setup:
        return Setup(self.observation)

    @property
    def watching(self) -> Watching:
        return Watching(self.evaluation)


class PackageFamily(Family[Package]):
    settings = Package
    policy_file = "policy.txt"

    def make_agent(self, settings: Package, inputs: Inputs, seed: int, threads: int = 1) -> Agent:
        from flappylab.agents.package.agent import PackageAgent

        return PackageAgent(settings.setup)

    def read_policy(self, settings: Package, data: bytes) -> Policy:
        return self.make_agent(settings, Inputs(), 0).policy

    def miniatures(self, settings: Package) -> list[Package]:
        """In the real game these would all reach the cap, whatever the pipes and the actions."""
        test = settings.evaluation.model_copy(update={"games": 12, "max_score": 2})
        return [settings.changed(forgiving=True, seeds=1, evaluation=test)]

    def seconds(self, settings: Package) -> float:
        test = settings.evaluation
        pipes = test.games * min(test.max_score, USUAL_SCORE * (1 - test.epsilon))
        return pipes * PIPE_SECONDS[settings.observation]
