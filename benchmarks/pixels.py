import loky
import psutil

from benchmarks import ours, peers
from benchmarks.timing import BOTH_CORES, ONE_A_CORE, rate
from flappylab.runs.workers import WORKER_ENVIRONMENT

STEP_OPERATIONS = 3.25e9  # two forward passes and one backward pass, zeros included
SECONDS = 8


def measure():
    yield "Measure", "Figure", "Ratio"
    limit = rate(peers.matrix_multiply, places=ONE_A_CORE)
    yield "float32 matrix multiply, two cores", f"{limit / 1e9:.0f} GFLOP/s", ""
    speeds = []
    for label, places in (
        ("one seed on two cores", BOTH_CORES),
        ("a seed a core, summed", ONE_A_CORE),
    ):
        peer = rate(peers.baselines3_pixels, places=places, seconds=SECONDS)
        yield f"Stable-Baselines3, {label}", f"{peer:.1f} steps/s", ""
        early = rate(ours.training_steps, "dqn", places=places, seconds=SECONDS)
        late = rate(ours.late_pixel_steps, places=places, seconds=SECONDS)
        for phase, speed in (("untrained", early), ("trained", late)):
            share = f"{speed * STEP_OPERATIONS / limit:.0%} of the limit"
            yield f"Ours, {label}, {phase}", f"{speed:.1f} steps/s", f"{speed / peer:.2f}×; {share}"
        speeds.append(min(early, late))
    article = rate(peers.article_loop, places=BOTH_CORES, seconds=SECONDS)
    yield (
        "The article's loop, two cores",
        f"{article:.1f} steps/s",
        f"ours {speeds[0] / article:.1f}×",
    )
    yield "3M steps of one seed, projected", f"{3e6 / speeds[0] / 3600:.1f} h", ""
    for smooth, label in ((False, "Frames"), (True, "Frames with anti-aliasing")):
        slow = rate(peers.article_frames, smooth, seconds=2)
        fast = rate(ours.game_steps, "dqn", 1, f"anti_aliasing={smooth}", seconds=2)
        yield label, f"{fast:,.0f} a second", f"{fast / slow:.0f}× pygame and scikit-image"
    with loky.ProcessPoolExecutor(1, env=WORKER_ENVIRONMENT) as pool:
        early, late = pool.submit(_memory).result()
    yield "A worker with a full replay", f"{early:,.0f} MB", f"{late:,.0f} MB 500 updates later"


def _memory():
    train = ours.training_steps("dqn", "warm_up=50000", "epsilon.start=1")
    sizes = []
    for calls in (5, 50):
        for _ in range(calls):
            train()
        sizes.append(psutil.Process().memory_info().rss / 1e6)
    return sizes
