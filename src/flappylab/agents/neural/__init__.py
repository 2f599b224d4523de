"""What the agents with a network share."""
