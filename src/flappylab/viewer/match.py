"""One game after another, played by a policy or by a person."""

from collections import deque
from dataclasses import replace

from flappylab.agents.policy import Policy
from flappylab.game.envs.options import EnvOptions
from flappylab.game.envs.single import FlappyEnv
from flappylab.game.physics import Game


class Match:
    def __init__(self, game: EnvOptions, policy: Policy | None, seed: int | None) -> None:
        self.env = FlappyEnv(replace(game, setup=replace(game.setup, ray_step=1), render_mode=None))
        self.policy, self.best = policy, 0
        self.restart(seed)

    @property
    def game(self) -> Game:
        return self.env.game

    @property
    def over(self) -> bool:
        limit = self.env.options.score_limit
        return bool(self.game["crashed"] or (limit and self.game["score"] >= limit))

    def restart(self, seed: int | None = None) -> None:
        self.observation, _ = self.env.reset(seed=seed)
        history = self.policy.history if self.policy else 1
        self.recent = deque([self.observation] * history, min(history, 4))  # newest first
        if self.policy:
            self.policy.reset()
        self._decide()

    def step(self) -> None:
        self.observation, *_, info = self.env.step(self.flap)
        self.best = max(self.best, info["score"])
        self.recent.appendleft(self.observation)
        self._decide()

    def _decide(self) -> None:
        """Ahead of the step, so that the picture shows the values of the state that it shows."""
        self.flap = self.policy.act(self.observation) if self.policy else 0
