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
from flappylab.exact.numbering import Numbering
from flappylab.game.definitions import Setup

GYM = "flappylab/Gym-v0"
WIDE = {"use_lidar": False, "pipe_gap": 200}  # every gap then holds y = 170 to 276


def hover(features):
    return features[:, 9] * 512 > 240


def follow(features):
    lower_pipe = np.where(features[:, 0] * 288 > 5, features[:, 2], features[:, 5])
    return (features[:, 9] - lower_pipe) * 512 + features[:, 10] * 10 > -30


def package_on(course, use_lidar, pipe_gap=100):
    env, tops = FlappyBirdEnv(use_lidar=use_lidar, pipe_gap=pipe_gap), iter(course)
    env._get_random_pipe = lambda: [
        {"x": 397.6, "y": (top := next(tops)) - 320},
        {"x": 397.6, "y": top + pipe_gap},
    ]
    return env


def test_a_chain_by_hand():
    """From state 1, half the gaps crash and half pass a pipe; so it is worth 1 pipe."""

    def chain(*edges):
        records = [(source, target, top, pipes, 1) for source, top, target, pipes in edges]
        return Chain(edges[-1][0] + 1, 2, np.array(records, EDGE))

    opening, crash = [(0, 100, 1, 0), (0, 110, 1, 2)], (1, 110, CRASH, 0)
    mortal = chain(*opening, (1, 100, 1, 1), crash)
    assert (mortal.expected_score(), mortal.shortest_crash()) == (pytest.approx(2), [100, 110])
    safe_for_ever = (2, 100, 2, 1), (2, 110, 2, 1)
    assert chain(*opening, (1, 100, 2, 1), crash, *safe_for_ever).expected_score() == math.inf
    unreached = chain(*opening, (1, 100, 1, 1), crash, *safe_for_ever)
    assert unreached.expected_score() == pytest.approx(2)


@pytest.mark.parametrize("length", [11, 18])
def test_a_score_of_billions_is_exact_and_one_beyond_float64_is_not_given(length):
    """The mean wait for n in a row, at one chance in 8 each, is 8 + 8² + … + 8ⁿ."""
    edges = [
        (run, 0 if gap else CRASH if run == length - 1 else run + 1, 100, 1, 1)
        for run in range(length)
        for gap in range(8)
    ]
    expected = pytest.approx(sum(8**power for power in range(1, length + 1)), rel=1e-5)
    score = Chain(length, 8, np.array(edges, EDGE)).expected_score()
    assert score == (expected if length == 11 else None)


def test_rows_are_numbered_as_a_dictionary_would():
    numbering, known, rng = Numbering(), {}, np.random.default_rng(0)
    for size in (1, 300, 5000, 40_000):
        left, right = rng.integers(-20, 20, (size, 2)), rng.integers(0, 30, size).astype("f4")
        before, (numbers, new) = len(known), numbering([left, right])
        rows = zip(*left.T, right, strict=True)
        assert numbers.tolist() == [known.setdefault(row, len(known) + 1) for row in rows]
        assert numbers[new].tolist() == list(range(before + 1, len(known) + 1))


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
    env = package_on(course, **WIDE)
    seen, crashed = env.reset()[0], False
    while not crashed:  # it fails if the course runs out
        seen, _, crashed, _, _ = env.step(int(faulty(seen[None])[0]))


def test_a_proof_covers_both_actions_where_rounding_could_decide():
    class Unsure(FunctionPolicy):
        def _values(self, stacks):
            """At the top of its arc it all but flaps again, which would take it into a pipe."""
            flap = np.where(stacks[:, 0, 10] == 0, 1 - 1e-6, 2 * hover(stacks[:, 0]))
            return np.column_stack([np.ones(len(flap)), flap]).astype("f4")

    assert flappylab.certify(Unsure(hover, Setup("features", 200)))[:3] == (False, math.inf, None)


@pytest.mark.parametrize("name", ["gym_best", "gym_lidar_best"])
@pytest.mark.parametrize("seed", range(4))
def test_the_proved_networks_fly_the_steepest_steps_in_the_real_package(name, seed):
    policy = flappylab.load_policy(ROOT / "results/runs" / name / f"seed_0{seed}")
    tops = [170, 100, 100, 170, 170, 100, 170, 100] * 4
    env = package_on(tops, use_lidar="lidar" in name)
    seen, info = env.reset()
    while info["score"] < len(tops) - 4:
        seen, _, crashed, _, info = env.step(policy.act(seen))
        assert not crashed


def test_the_command_takes_a_function_and_refuses_the_pixel_game(tmp_path):
    (tmp_path / "mine.py").write_text("def act(seen):\n    return seen[:, 9] * 512 > 240\n")
    options = ("--env", GYM, "--env-option", "use_lidar=false", "--env-option", "pipe_gap=200")
    printed = json.loads(command("certify", "mine.py:act", *options, "--json", cwd=tmp_path).stdout)
    assert (printed["never_crashes"], printed["expected_score"]) == (True, None)
    with pytest.raises(FlappyError, match="too many states"):
        flappylab.certify(ROOT / "results/runs/dqn_best")
