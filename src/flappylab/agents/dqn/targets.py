"""What a DQN learns from, written once for TensorFlow's tensors and NumPy's arrays."""

from typing import Any

Tensor = Any


def td_errors(
    library: Any,
    discount: float,
    q: Tensor,
    next_q: Tensor,
    ranking: Tensor,
    flaps: Tensor,
    rewards: Tensor,
    crashed: Tensor,
) -> Tensor:
    """The value of each action taken, less its target. `ranking` picks the next action."""
    next_value = library.where(ranking[:, 1] > ranking[:, 0], next_q[:, 1], next_q[:, 0])
    td_target = rewards + library.where(crashed, 0.0, discount * next_value)
    return library.where(flaps, q[:, 1], q[:, 0]) - td_target
