"""The DQN with experience replay: Bhakare and Suman's on pixels, Ghaznavi's on the Gymnasium game.

Read agent.py (act, store, learn), replay.py, targets.py, learner.py (the update), then network.py.
sparse/ makes the same update for the pixel network several times faster on a CPU.
"""

from flappylab.agents.dqn.family import GymFamily, PixelFamily

__all__ = ["GymFamily", "PixelFamily"]
