"""Seeds → workers → checkpoints → a run's folder.

Read train.py and plan.py (an experiment), then seed.py and session.py (one of its seeds).
"""
