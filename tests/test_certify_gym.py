"""Certificates in the Gymnasium game, against hand calculation and against play."""

import json
import math

import numpy as np
import pytest
from conftest import ROOT
from conftest import flappylab as command
from flappy_bird_gymnasium import FlappyBirdEnv

import flappylab
from flappylab.agents.function_policy import FunctionPolicy
from flappylab.errors import FlappyError
from flappylab.exact.chain import CRASH, EDGE, Chain
from flappylab.game.definitions import Setup

GYM = "flappylab/Gym-v0"
WIDE = {"use_lidar": False, "pipe_gap": 200}  # every gap then holds y = 170 to 276


def hover(features):
    return features[:, 9] * 512 > 240


def follow(features):
    lower_pipe = np.where(features[:, 0] * 288 > 5, features[:, 2], features[:, 5])
    return (features[:, 9] - lower_pipe) * 512 + features[:, 10] * 10 > -30


def test_a_chain_by_hand():
    """From state 1, half the gaps crash and half pass a pipe; so it is worth 1 pipe."""
    edges = [(0, 100, 1, 0), (0, 110, 1, 2), (1, 100, 1, 1), (1, 110, CRASH, 0)]
    chain = Chain(2, np.array(edges, EDGE))
    assert (chain.expected_score(), chain.shortest_crash()) == (pytest.approx(2), [100, 110])
    assert (
        Chain(
            3, np.array([*edges[:2], (1, 100, 2, 1), edges[3], (2, 100, 2, 1)], EDGE)
        ).expected_score()
        == math.inf
    )


def test_a_bird_that_hovers_inside_every_gap_is_proved_safe():
    assert flappylab.certify(hover, GYM, **WIDE)[:3] == (True, math.inf, None)


@pytest.mark.parametrize(
    ("policy", "options"), [(follow, {"env": GYM, "use_lidar": False}), ("gym_dqn", {})]
)
def test_an_exact_score_agrees_with_long_play(policy, options):
    options = options | {"params": ROOT / "params.yaml"}
    exact = flappylab.certify(policy, **options)
    played = flappylab.evaluate(policy, episodes=1500, max_score=10**6, **options).games.score
    assert exact.expected_score == pytest.approx(played.mean(), abs=3 * played.sem())
    assert flappylab.evaluate(policy, gap_tops=exact.counterexample, **options).crashes == 1


def test_a_rare_fault_is_found_and_its_course_crashes_the_real_package():
    def faulty(features):
        tops = np.rint(features[:, 1:9:3] * 512)
        return hover(features) & ~(
            (tops[:, 0] == 170) & (tops[:, 1] == 100) & (features[:, 3] > 0.7)
        )

    course = flappylab.certify(faulty, GYM, **WIDE).counterexample
    assert course[:2] == [170, 100]
    env, tops = FlappyBirdEnv(**WIDE), iter(course)
    env._get_random_pipe = lambda: [
        {"x": 397.6, "y": (top := next(tops)) - 320},
        {"x": 397.6, "y": top + 200},
    ]
    seen, crashed = env.reset()[0], False
    while not crashed:  # it fails if the course runs out
        seen, _, crashed, _, _ = env.step(int(faulty(seen[None])[0]))


def test_a_proof_covers_both_actions_where_rounding_could_decide():
    class Unsure(FunctionPolicy):
        def make_player(self, first):
            player = super().make_player(first)
            player.__class__ = type("Near", (type(player),), {"values": near_tie})
            return player

    def near_tie(player):
        """At the top of its arc it all but flaps again, which would take it into a pipe."""
        is_at_top = player.observations[:, 10] == 0
        flap = np.where(is_at_top, 1 - 1e-6, 2 * hover(player.observations))
        return np.column_stack([np.ones(len(flap)), flap]).astype("f4")

    assert flappylab.certify(Unsure(hover, Setup("features", 200)))[:3] == (False, math.inf, None)


def test_the_command_takes_a_function_and_refuses_the_pixel_game(tmp_path):
    (tmp_path / "mine.py").write_text("def act(seen):\n    return seen[:, 9] * 512 > 240\n")
    options = ("--env", GYM, "--env-option", "use_lidar=false", "--env-option", "pipe_gap=200")
    printed = json.loads(command("certify", "mine.py:act", *options, "--json", cwd=tmp_path).stdout)
    assert (printed["never_crashes"], printed["expected_score"]) == (True, None)
    with pytest.raises(FlappyError, match="too many states"):
        flappylab.certify(ROOT / "results/runs/dqn_best")
