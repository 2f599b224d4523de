"""The environments as users make them, under random play that flaps as often as level flight."""

import itertools

import gymnasium
import numpy as np

from benchmarks.timing import Work, rate

PACKAGE = "flappy_bird_gymnasium:FlappyBird-v0"
GAMES = (None, 8, 256, 4096)  # None stands for `gymnasium.make`
MOST_PACKAGE_LIDARS = 256  # one step of more would take many seconds, at the same rate


def measure():
    yield "Steps a second on one core", "The package", "Ours", "Ratio"
    for label, lidar in (("12 features", False), ("LIDAR", True)):
        for games in GAMES:
            options, theirs = (
                {"use_lidar": lidar},
                games and lidar and min(games, MOST_PACKAGE_LIDARS),
            )
            peer = rate(steps, PACKAGE, theirs or games, options, seconds=1)
            speed = rate(steps, "flappylab:flappylab/Gym-v0", games, options, seconds=1)
            yield (
                f"{label}, {_call(games)}",
                f"{peer:,.0f}",
                f"{speed:,.0f}",
                f"{speed / peer:.1f}×",
            )
    for games in GAMES:
        speed = rate(steps, "flappylab:flappylab/Pixels-v0", games, {}, seconds=1)
        yield f"Pixels, {_call(games)}", "", f"{speed:,.0f}", ""


def steps(env_id: str, games: int | None, options: dict) -> Work:
    rng = np.random.default_rng(0)
    if games is None:
        env, flaps = (
            gymnasium.make(env_id, **options),
            (rng.random(500) < 0.055).astype(int).tolist(),
        )
    else:
        # `make_vec` does not import a module that the id names.
        env = gymnasium.make_vec(gymnasium.make(env_id).spec.id, games, **options)
        flaps = (rng.random((500, games)) < 0.055).astype(int)
    env.reset(seed=0)
    turns, count = itertools.cycle(flaps), max(500 // (games or 1), 1)

    def play() -> float:
        for flap in itertools.islice(turns, count):
            crashed = env.step(flap)[2]
            if games is None and crashed:
                env.reset()
        return count * (games or 1)

    return play


def _call(games: int | None) -> str:
    return "`make`" if games is None else f"`make_vec` of {games:,}"
