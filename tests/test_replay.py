from collections import deque
from functools import partial

import numpy as np
import pytest
from conftest import settings_of

from flappylab.agents.dqn.replay import Replay
from flappylab.agents.neural.memory import encode
from flappylab.game.outcome import Outcome


@pytest.mark.parametrize(("games", "history"), [(1, 4), (3, 2), (2, 1)])
def test_replay_holds_what_a_deque_of_whole_stacks_would(games, history):
    """From the first step, across crashes, which clear no stack, and past the wrap-around."""
    rng, capacity = np.random.default_rng(0), 6 * games
    first = rng.random((games, 1), np.float32)
    replay, plain = Replay(first, capacity, history, 7, np.copy), deque(maxlen=capacity)
    stacks = [(seen,) * history for seen in first[:, 0]]
    for _ in range(30):
        seen, rewards = rng.random((games, 1), np.float32), rng.random(games, np.float32)
        flaps, crashed = rng.random((2, games)) < 0.3
        replay.add(flaps, Outcome(seen, rewards, crashed, np.zeros(games)))
        for game in range(games):
            after = (seen[game, 0], *stacks[game][:-1])
            plain.append((stacks[game], flaps[game], rewards[game], after, crashed[game]))
            stacks[game] = after

        everything = zip(*(part[0] for part in replay.sample(1, len(plain))), strict=True)
        rebuilt = [(tuple(w[1:, 0]), f, r, tuple(w[:-1, 0]), c) for w, f, r, c in everything]
        assert sorted(rebuilt) == sorted(plain)
        assert [tuple(state[:, 0]) for state in replay.states()] == stacks


def test_every_transition_is_equally_likely():
    replay = Replay(np.zeros((1, 1)), 10, 1, 0, np.copy)
    for reward in range(10):
        replay.add([False], Outcome(np.zeros((1, 1)), [reward], [False], [0]))
    counts = np.bincount(replay.sample(5000, 2).rewards.astype(int).ravel())
    assert counts == pytest.approx([1000] * 10, abs=120)


def test_the_articles_replay_takes_one_byte_a_pixel():
    replay = Replay(
        np.zeros((1, 80, 80), np.float32),
        50_000,
        4,
        0,
        partial(encode, settings_of("dqn").encoding),
    )
    assert sum(array.nbytes for array in replay.snapshot().values()) < 321e6
