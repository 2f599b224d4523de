"""Bhakare and Suman's tabular Q-learning.

Read grid.py (the state), learning.py (an episode and its updates), then agent.py.
certify.py decides whether a table can ever crash, and crash_sites.py counts where it does.
"""

from flappylab.agents.tabular.family import TabularFamily

__all__ = ["TabularFamily"]
