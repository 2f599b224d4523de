"""Reading a stored policy. Only arrays are read, so a file can never run code."""

import zipfile
from pathlib import Path

import numpy as np

from flappylab.agents.grid import make_grid
from flappylab.agents.policy import NetworkPolicy, Policy, TablePolicy
from flappylab.errors import FlappyError
from flappylab.runs.folder import Seed, holds_its_network
from flappylab.settings.neural import Neural
from flappylab.settings.tabular import Tabular


def read_policy(seed: Seed) -> Policy:
    settings = seed.run.settings
    path = seed.folder / ("policy.npz" if isinstance(settings, Tabular) else "policy.keras")
    if not path.is_file():
        raise FlappyError(
            f"{path} is missing. Of a neural run, Git holds at most one seed's policy; "
            "`flappylab train` writes them all"
        )
    try:
        if isinstance(settings, Tabular):
            return _read_table(path, settings)
        return _read_network(path, settings)
    except (zipfile.BadZipFile, OSError, ValueError, EOFError, KeyError) as error:
        reason = str(error).strip().split("\n")[0]
        raise FlappyError(f"{path} is damaged, or is not this run's policy: {reason}") from None


def _read_table(path: Path, settings: Tabular) -> TablePolicy:
    grid = make_grid(settings)
    with np.load(path) as stored:
        q = np.ascontiguousarray(stored["q"], np.float64)
    if q.shape != grid.shape:  # compiled code checks no bounds
        raise ValueError(f"q has shape {q.shape}, not {grid.shape}")
    return TablePolicy(q, grid)


def _read_network(path: Path, settings: Neural) -> NetworkPolicy:
    if not holds_its_network(path.parent):
        raise ValueError("it does not match policy.sha256; `flappylab train` writes it again")
    # Tabular commands never import TensorFlow.
    from flappylab.agents.networks import q_function, q_network

    network = q_network(settings, seed=0)
    network.load_weights(path)
    return NetworkPolicy(q_function(network, settings), settings)
