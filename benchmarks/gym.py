from benchmarks import ours, peers
from benchmarks.timing import rate


def measure():
    yield "A second, on one core", "Peer", "Ours", "Ratio"
    speed = rate(ours.training_steps, "gym_dqn")
    for game, on_our_game in (("the package", False), ("our vector", True)):
        peer = rate(peers.sbx_gym, "gym_dqn", on_our_game)
        yield _row(f"Training steps, 12 features; SBX on {game}", peer, speed)
    peer = rate(peers.baselines3_gym, "gym_dqn")
    yield _row("Training steps, 12 features; Stable-Baselines3", peer, speed)
    peer, speed = (
        rate(work, "gym_dqn_lidar") for work in (peers.baselines3_gym, ours.training_steps)
    )
    yield _row("Training steps, LIDAR; Stable-Baselines3", peer, speed)
    for name in ("gym_best", "gym_lidar_best"):
        yield (
            f"Calls of `policy.act`, {name}",
            "",
            f"{rate(ours.actions, name, seconds=1):,.0f}",
            "",
        )


def _row(label, peer, speed):
    return label, f"{peer:,.0f}", f"{speed:,.0f}", f"{speed / peer:.1f}×"
