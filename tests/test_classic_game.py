"""The physics by hand, and the environments against Gymnasium's checker."""

import gymnasium
import numpy as np
import pygame
import pytest
from gymnasium.utils.env_checker import check_env

from flappylab.errors import FlappyError
from flappylab.game import sprites
from flappylab.game.definitions import CLASSIC
from flappylab.game.physics import hits_pipe, new_games
from flappylab.game.rules import make_rules
from flappylab.game.screen import picture


def classic(**options):
    return gymnasium.make("flappylab/Classic-v0", **options)


@pytest.mark.parametrize("name", ["Classic", "Pixels", "Gym"])
def test_the_environments_pass_gymnasiums_checker(name, monkeypatch):
    # A real window would load Mesa's LLVM, with which PyTorch's own crashes a later test.
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    check_env(gymnasium.make(f"flappylab/{name}-v0").unwrapped)


def test_a_bird_that_never_flaps_rises_36_px_and_then_falls_10_px_a_step():
    env = classic(gap_tops=[100, 200])
    assert env.reset()[0].tolist() == [244, -9, 488, 100, 632, 200, 0, 0]
    steps = [env.step(0) for _ in range(27)]
    heights = [observation[0] for observation, *_ in steps]
    assert heights[:3] == [236, 229, 223]
    assert min(heights) == 244 - 36
    assert heights[25] == 208 + 55 + 7 * 10
    assert not any(crashed for _, _, crashed, _, _ in steps)


def test_the_ground_ends_a_game_and_step_does_not_restart_it():
    env = classic()
    env.reset(seed=0)
    steps = [env.step(0) for _ in range(31)]  # 333 after 26 steps, then 10 px a step
    assert [(reward, crashed) for _, reward, crashed, _, _ in steps[-2:]] == [
        (1, False),
        (-1000, True),
    ]
    assert steps[-1][0][0] == 381


def test_a_flap_at_minus_48_or_higher_up_counts_as_no_flap():
    env = classic()
    env.reset(seed=0)
    speeds = [env.step(1)[0][:2].tolist() for _ in range(34)]
    assert speeds[-3:] == [[-44, -9], [-53, -9], [-61, -8]]


def test_collisions_equal_those_of_pygames_masks():
    rng, rules, game = np.random.default_rng(0), make_rules(CLASSIC), new_games(0)[0]
    upper, lower = (pygame.mask.from_surface(picture(sprites.PIPE, turn), 0) for turn in (180, 0))
    birds = [pygame.mask.from_surface(picture(wing), 0) for wing in sprites.WINGS]
    outcomes = []
    for x, top, offset, wing in rng.integers((0, 80, -8, 0), (96, 222, 86, 3), (5000, 4)).tolist():
        game.pair_x[0], game.gap_top[0], game.y, game.wing = x, top, top + offset, wing
        expected = birds[wing].overlap(upper, (x - 57, -320 - offset)) or birds[wing].overlap(
            lower, (x - 57, 100 - offset)
        )
        outcomes.append(bool(expected))
        assert hits_pipe(game, rules) == outcomes[-1]
    assert 500 < sum(outcomes) < 4500


def test_random_gap_tops_cover_the_142_values():
    env = classic()
    env.reset(seed=1)
    assert {top for _ in range(1000) for top in env.reset()[0][[3, 5]]} == set(range(80, 222))


def test_a_course_that_runs_out_says_so():
    env = classic(gap_tops=[100, 100, 100])
    env.reset()
    with pytest.raises(FlappyError, match="ran out after its 3"):
        env.reset()
