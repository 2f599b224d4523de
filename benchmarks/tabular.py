import tempfile
from pathlib import Path

import pandas as pd

from benchmarks import environments, ours
from benchmarks.timing import ONE_A_CORE, command, rate


def measure():
    yield "Measure", "Figure", "Ratio"
    package = rate(environments.steps, environments.PACKAGE, None, {"use_lidar": False})
    one, two = rate(ours.tabular_frames), rate(ours.tabular_frames, places=ONE_A_CORE)
    yield "flappy-bird-gymnasium, 12 features", f"{package:,.0f} steps/s", ""
    yield "Learning, one core", f"{one / 1e6:.0f}M frames/s", f"{one / package:.0f}× the package"
    yield "Learning, two cores", f"{two / 1e6:.0f}M frames/s", f"{two / one:.2f}× one core"
    with tempfile.TemporaryDirectory() as scratch:
        command("init", ".", cwd=(folder := Path(scratch)))
        for episodes in (42_663, 426_630):
            options = ("--set", "seeds=1", "--set", f"episodes={episodes}", "--out", "run")
            seconds, megabytes = command("train", "q_mild", *options, cwd=folder)
            frames = pd.read_csv(folder / "run/seed_00/episodes.csv").frames.sum()
            yield (
                f"`train q_mild`, one seed, {episodes:,} episodes",
                f"{seconds:.1f} s, {megabytes:.0f} MB",
                f"{seconds / frames * 1e9:.0f} ns a frame",
            )
