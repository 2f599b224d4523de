import tempfile
import time
from pathlib import Path

import loky
import psutil

from benchmarks import environments, ours, peers
from benchmarks.timing import BOTH_CORES, ONE_A_CORE, ONE_CORE, rate
from flappylab.training.archives import write_archive
from flappylab.training.workers import WORKER_ENVIRONMENT

STEP_OPERATIONS = 3.25e9  # two forward passes and one backward pass, zeros included
SECONDS = 5


def measure():
    yield "Measure", "Figure", "Ratio"
    limit = rate(peers.matrix_multiply)
    yield "float32 matrix multiply, one core", f"{limit / 1e9:.0f} GFLOP/s", ""
    slower = []
    for label, places in (
        ("one seed on one core", ONE_CORE),
        ("one seed on two cores", BOTH_CORES),
        ("a seed a core, summed", ONE_A_CORE),
    ):
        peer = rate(peers.baselines3_pixels, places=places, seconds=SECONDS)
        yield f"Stable-Baselines3, {label}", f"{peer:.1f} steps/s", ""
        early = rate(ours.training_steps, "dqn", places=places, seconds=SECONDS)
        late = rate(ours.late_pixel_steps, places=places, seconds=SECONDS)
        for phase, speed in (("untrained", early), ("trained", late)):
            share = f"{speed * STEP_OPERATIONS / limit / sum(map(len, places)):.0%} of the limit"
            yield f"Ours, {label}, {phase}", f"{speed:.1f} steps/s", f"{speed / peer:.2f}×; {share}"
        slower.append(min(early, late))
    one, two, _ = slower
    yield "A second core for one seed", "", f"{two / one:.2f}× one core"
    article = rate(peers.article_loop, places=BOTH_CORES, seconds=SECONDS)
    yield "The article's loop, two cores", f"{article:.1f} steps/s", f"ours {two / article:.1f}×"
    yield "3M steps of one seed on two cores, projected", f"{3e6 / two / 3600:.1f} h", ""
    slow, fast = (rate(ours.pixel_play, on_keras) for on_keras in (True, False))
    yield "Evaluation, one core", f"{fast:,.0f} frames/s", f"{fast / slow:.1f}× Keras"
    for smooth, label in ((False, "Frames"), (True, "Frames with anti-aliasing")):
        slow = rate(peers.article_frames, smooth, seconds=2)
        fast = rate(environments.steps, "flappylab/Pixels-v0", None, {"anti_aliasing": smooth})
        yield label, f"{fast:,.0f} a second", f"{fast / slow:.0f}× pygame and scikit-image"
    with loky.ProcessPoolExecutor(1, env=WORKER_ENVIRONMENT) as pool:
        early, late, size, seconds = pool.submit(_full_replay).result()
    yield "A worker with a full replay", f"{early:,.0f} MB", f"{late:,.0f} MB 500 updates later"
    yield "Its checkpoint", f"{size:.0f} MB", f"written in {seconds:.1f} s"


def _full_replay():
    session, sizes = (
        ours.warm_session("dqn", "warm_up=50000", "epsilon.start=0.001", is_trained=True),
        [],
    )
    for updates in (50, 500):
        for _ in range(updates):
            session.advance()
        sizes.append(psutil.Process().memory_info().rss / 1e6)
    with tempfile.TemporaryDirectory() as scratch:
        start = time.perf_counter()
        write_archive(path := Path(scratch, "checkpoint.zip"), session.snapshot())
        return *sizes, path.stat().st_size / 1e6, time.perf_counter() - start
