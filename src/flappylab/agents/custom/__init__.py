"""A user's own algorithm: a function `train(make_env, seed, **options)` that returns a policy.

Read settings.py, then agent.py. recording.py logs the episodes that the function plays.
"""

from flappylab.agents.custom.family import CustomFamily

__all__ = ["CustomFamily"]
