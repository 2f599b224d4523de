import numpy as np
import pytest
from conftest import ROOT, session_of, settings_of

from flappylab import load_policy
from flappylab.agents.neural.memory import Memory, encode
from flappylab.agents.pqn.agent import PqnAgent, crash_returns
from flappylab.agents.pqn.hazards import Hazards, push_to_extremes
from flappylab.agents.pqn.practice import Practice
from flappylab.game.arena import CompiledArena
from flappylab.game.course import RANDOM_COURSE
from flappylab.game.definitions import GYM, Setup
from flappylab.game.episodes import episodes_of
from flappylab.game.physics import new_games
from flappylab.game.rules import make_rules
from flappylab.game.world import World
from flappylab.training import watchers
from flappylab.training.archives import read_archive, write_archive


def test_returns_by_hand():
    risks, hazards = np.float32([[0.2, 0.4, 0.9, 0.6]]), np.float32([[0, 0, 1, 0.25]])
    traces = np.array([[0, 0.5, 0.5, 0.5]])  # the second action was a random one
    expected = [0.9 * 0.2, 0.9 * (0.5 * 1 + 0.5 * 0.4), 1, 0.25 + 0.75 * 0.9 * 0.6]
    assert crash_returns(risks, hazards, traces, 0.9)[0] == pytest.approx(expected)


def test_memory_counts_frames_since_the_flap_and_restarts_as_a_new_one():
    settings = settings_of("gym_lidar_best", "history=3")
    scans = np.random.default_rng(0).random((4, 1, 180))
    memory = Memory(settings.encoding, 3, scans[0])
    for scan, flap in zip(scans[1:], (True, False, False), strict=True):
        memory.see(scan, np.array([flap]))
    assert (memory.states[0, :, -1] * 8).tolist() == [2, 1, 0]
    assert memory.states[0, :, 0] == pytest.approx(1 - scans[:0:-1, 0, 0])
    memory.restart(np.array([True]), scans[-1])
    assert np.array_equal(memory.states, Memory(settings.encoding, 3, scans[-1]).states)


def test_casting_fewer_rays_leaves_the_networks_state_as_it_is():
    settings, rng = settings_of("gym_lidar_best"), np.random.default_rng(0)
    games = new_games(np.arange(50))
    games.y, games.tilt = rng.integers(0, 380, 50), rng.integers(-90, 45, 50)
    games.pair_x, games.gap_top = [60, 204, 348], rng.integers(100, 171, (50, 3))
    few, every = World(settings.setup).observe(games), World(Setup("lidar")).observe(games)
    assert not np.array_equal(few, every)
    assert np.array_equal(encode(settings.encoding, few), encode(settings.encoding, every))


def test_only_games_that_explore_are_cut_at_the_score_limit():
    settings = settings_of("gym_best", "games=2", "minibatches=1", "rollout=1", "hidden=[4]")
    agent = PqnAgent(settings, RANDOM_COURSE, seed=0)
    agent.arena.games["score"] = settings.restart_at
    agent.play_round()
    assert agent.arena.games["score"].tolist() == [settings.restart_at, 0]


@pytest.mark.parametrize(("margin", "edge"), [(3, [1, 0.5, 0.25, 0.125, 0]), (0, [1, 0, 0, 0, 0])])
def test_a_hazard_halves_with_each_pixel_of_room_at_both_ends_of_the_gap(margin, edge):
    games = new_games(np.arange(10))
    games.pair_x[:, 0], games.gap_top[:, 0] = 50, 100  # the bird's 24 px fit from y = 100 to 176
    games.y = [99, 100, 101, 102, 103, 177, 176, 175, 174, 173]
    games.crashed[[0, 5]] = True
    assert Hazards(make_rules(GYM), margin)(games).tolist() == edge * 2


def test_most_crashed_games_go_back_to_an_earlier_rollout_but_no_logged_one():
    small = ("games=320", "minibatches=1", "rollout=1", "hidden=[4]", "rewind=3")
    agent, earlier = PqnAgent(settings_of("gym_best", *small), RANDOM_COURSE, seed=0), []
    for _ in range(5):
        earlier.append((agent.arena.games.copy(), agent.memory.states.copy()))
        agent.play_round()
    agent.arena.games["pair_x"][:, 0], agent.arena.games["y"] = 50, 0
    agent.play_round()
    games, states = earlier[3]  # the third rollout back, counting the one with the crash
    rewound = agent.arena.games == games
    assert not rewound[:20].any()
    assert rewound[20:].mean() == pytest.approx(0.75, abs=0.08)
    assert np.array_equal(agent.memory.states[rewound], states[rewound])
    assert (agent.arena.games["pair_x"][~rewound, 0] == 288).all()


def test_a_share_of_the_newest_gaps_moves_once_to_the_nearer_extreme():
    games, rules = new_games(np.arange(2000) * 7919), make_rules(GYM)
    games.gap_top, games.pair_x = np.repeat([[130], [140]], 1000, axis=0), 292
    push_to_extremes(games, rules, 1.0)  # the next step shows these
    assert set(games.gap_top.flat) == {130, 140}
    games.pair_x = 397
    for _ in range(3):
        push_to_extremes(games, rules, 0.6)
    assert set(games.gap_top[:, :2].flat) == {130, 140}
    assert (set(games.gap_top[:1000, 2]), set(games.gap_top[1000:, 2])) == ({100, 130}, {140, 170})
    assert np.isin(games.gap_top[:, 2], (100, 170)).mean() == pytest.approx(0.6, abs=0.04)


def test_practice_starts_games_where_the_policy_will_crash_within_three_pipes():
    policy, practice = load_policy(ROOT / "results/runs/gym_dqn"), Practice()
    policy.setup = Setup("features", 85)  # it crashes sooner there, so the search is small
    practice.search(policy, 7)
    assert practice.log[0][0] == 7 < practice.log[0][2]
    arena = CompiledArena(policy.setup, np.arange(len(practice.situations["games"])))
    arena.games[:] = practice.situations["games"]
    player, crashed = policy.make_player(arena.observe()), False
    assert np.array_equal(player.states, practice.situations["states"])
    for _ in range(38):  # a third of them are the crashing flights themselves
        flaps = np.diff(player.values())[:, 0] > 0
        outcome = arena.step(flaps)
        player.see(outcome.observations, flaps)
        crashed |= outcome.crashed
    assert crashed.mean() == pytest.approx(1 / 3, abs=0.12)


def test_the_learning_rate_falls_anew_towards_each_search(monkeypatch):
    small = ("games=2", "minibatches=1", "rollout=5", "hidden=[4]", "anneal_steps=20")
    settings = settings_of("gym_best", *small, "practice_every=40", "learning_rate=0.1")
    agent, events = PqnAgent(settings, RANDOM_COURSE, seed=0), []
    agent.learner.learn = lambda *given: events.append(float(given[-1])) or given[-1] * [1, 1]
    monkeypatch.setattr(Practice, "search", lambda *_: events.append(-1))
    for _ in range(7):
        agent.play_round()
    assert events == pytest.approx([0.05, 0.001, -1, 0.02, 0.015, 0.01, 0.005, -1, 0.02])


def test_practice_goes_on_across_a_checkpoint_and_a_proof_ends_it(tmp_path):
    small = ("games=16", "minibatches=1", "rollout=8", "hidden=[4]", "anneal_steps=256")
    original, restored = (session_of("gym_best", *small, "practice_every=384") for _ in range(2))
    while original.agent.steps < 384:
        original.advance()
    write_archive(tmp_path / "checkpoint", original.snapshot())
    restored.restore(read_archive(tmp_path / "checkpoint"))
    for session in (original, restored) * 2:
        session.advance()
    np.testing.assert_equal(restored.snapshot(), original.snapshot())
    assert [row[0] for row in original.agent.practice.log] == [256, 640]
    assert not original.is_done
    original.agent.practice.log[-1][-1] = 0
    assert original.is_done


def test_the_validation_keeps_the_last_of_the_best_weights_across_a_checkpoint(
    monkeypatch, tmp_path
):
    small = ("games=2", "minibatches=1", "rollout=5", "hidden=[4]", "evaluation.games=1")
    small += (
        "practice_every=null",
        "validation={start: 20, every: 10, games: 1, max_score: 9}",
    )
    pipes = iter([3, 7, 7, 5])
    monkeypatch.setattr(watchers, "evaluate", lambda *_: episodes_of([next(pipes)], 50))
    session, weights = session_of("gym_best", *small), {}
    while session.agent.steps < 50:
        session.advance()
        weights[session.agent.steps] = session.agent.learner.network.get_weights()[0]
    write_archive(tmp_path / "checkpoint", session.snapshot())
    restored = session_of("gym_best", *small)
    restored.restore(read_archive(tmp_path / "checkpoint"))
    files = restored.finish()
    final = restored.agent.learner.network.get_weights()[0]
    assert [step for step in weights if np.array_equal(weights[step], final)] == [40]
    assert files["validation.csv"].split()[1:3] == [b"20,1,3,1", b"30,1,7,1"]
