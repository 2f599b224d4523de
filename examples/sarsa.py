"""SARSA(λ) from scratch, on flappylab/Classic-v0. docs/own-agent.md explains how to run it."""

import numpy as np


def state_of(observation):
    """The distances across and down to the next gap, and the bird's speed, on a coarse grid."""
    y, speed, x, gap_top, next_x, next_gap_top = observation[:6].tolist()
    if x <= 5:  # the bird has cleared that pair
        x, gap_top = next_x, next_gap_top
    return min(x, 140) // 12, min(max(gap_top - y, -100), 40) // 8, speed // 3


def train(make_env, seed, episodes=8000, alpha=0.5, discount=0.98, trace_decay=0.3):
    env = make_env(score_limit=50, rewards={"pipe": 0, "alive": 0, "crash": -1})
    random = np.random.default_rng(seed)
    q = {}  # by state: the values of not flapping and of flapping

    def greedy(state):
        no_flap, flap = q.get(state, (0, 0))
        return int(flap > no_flap)

    for episode in range(episodes):
        epsilon = 0.01 * max(1 - 2 * episode / episodes, 0)
        observation, _ = env.reset()
        moves, crashed, stopped = [], False, False
        while not (crashed or stopped):
            state = state_of(observation)
            action = int(random.integers(2)) if random.random() < epsilon else greedy(state)
            observation, reward, crashed, stopped, _ = env.step(action)
            moves.append((q.setdefault(state, [0.0, 0.0]), action, reward))

        # Backwards through the episode, each value moves towards its λ-return.
        last = state_of(observation)
        next_value = later_return = 0 if crashed else max(q.get(last, (0, 0)))
        for values, action, reward in reversed(moves):
            mixed = trace_decay * later_return + (1 - trace_decay) * next_value
            later_return = reward + discount * mixed
            values[action] += alpha * (later_return - values[action])
            next_value = values[action]  # of the action taken, which makes it SARSA

    return lambda observations: [greedy(state_of(row)) for row in observations]
