"""Answers to lesson 7's exercises, in the form that test_exercises.py describes."""

WRONG = [
    ("7.1", ".mean(", ".max(", "not the largest"),
    ("7.1", ".mean(", ".sum(", "mean distance"),
    ("7.1", "merit[taken] = -np.inf", "", "taken already"),
    ("7.2", " + 0.01", "", "Add 0.01"),
    ("7.2", "scores / ", "scores * ", "favours popular"),
    ("7.3", "1 + (rank - 1)", "rank", "does not beat itself"),
]

RIGHT = []

EQUIVALENT = {}
