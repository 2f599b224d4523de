"""The games as Gymnasium environments, single and vectorised."""
