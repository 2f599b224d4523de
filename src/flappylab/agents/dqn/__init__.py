"""The DQN."""
