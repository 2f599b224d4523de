import gymnasium
import numpy as np
import pytest
from conftest import recording

from flappylab.game.arena import CompiledArena
from flappylab.game.definitions import Rewards, Setup
from flappylab.game.screen import pixel_screen, preprocessing_steps


def test_the_environment_replays_the_authors_recording():
    recorded = recording("pixel_game")
    env = gymnasium.make("flappylab/Pixels-v0", gap_tops=recorded["gap_tops"])
    env.reset()
    played = []
    for action in recorded["actions"]:
        _, _, crashed, _, info = env.step(action)
        if crashed:
            env.reset()
        played.append((info["score"], crashed, env.unwrapped.game["y"]))
    expected = np.column_stack([recorded[key] for key in ("scores", "crashed", "bird_y")])
    assert np.array_equal(played, expected)


def test_the_training_arena_replays_it_too_with_the_articles_rewards():
    recorded = recording("pixel_game")
    arena = CompiledArena(Setup("pixels"), [0], recorded["gap_tops"], Rewards(1.0, 0.1, -1.0))
    score = 0
    for index, action in enumerate(recorded["actions"]):
        outcome = arena.step(np.array([action == 1]))
        crashed, new_score = recorded["crashed"][index], recorded["scores"][index]
        assert (outcome.scores[0], arena.games["y"][0]) == (new_score, recorded["bird_y"][index])
        assert outcome.rewards[0] == (-1 if crashed else 1 if new_score > score else 0.1)
        score = 0 if crashed else new_score


@pytest.mark.parametrize(("anti_aliasing", "gap"), [(False, 100), (True, 100), (False, 200)])
def test_fast_frames_equal_those_of_pygame_and_scikit_image(anti_aliasing, gap):
    recorded = recording("pixel_game")
    env = gymnasium.make(
        "flappylab/Pixels-v0",
        gap_tops=recorded["gap_tops"],
        anti_aliasing=anti_aliasing,
        pipe_gap=gap,
    )
    env.reset()
    crashes = 0
    for index, action in enumerate(recorded["actions"][:4000]):
        frame, _, crashed, _, _ = env.step(action)
        if crashed or index % 41 == 0:  # at a crash the bird covers part of a pipe
            screen = pixel_screen(env.unwrapped.game, gap)
            assert np.abs(frame - preprocessing_steps(screen, anti_aliasing)[-1]).max() < 1e-6
            assert env.observation_space.contains(frame)
        if crashed:
            crashes += 1
            env.reset()
    assert crashes > 3
