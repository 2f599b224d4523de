"""The agents. They know no paths, and none imports another.

agent.py, policy.py and family.py say what every algorithm offers, and families.py lists them.
Each algorithm has a folder. neural/ holds what the ones with a network share.
"""
