"""Answers to lesson 4's exercises, in the form that test_exercises.py describes."""

WRONG = [
    ("4.1", "not any", "any", "dominated ones"),
    ("4.1", "all(other >= p)", "all(other > p)", "equal on the rest"),
    ("4.1", " and any(other > p)", "", "itself"),
    ("4.2", "beats.sum(axis=1) @ beats", "beats.sum(axis=0)", "counts the dominators"),
    ("4.2", " @ beats", "", "Those are the strengths"),
    ("4.3", "C", "B", "second-nearest"),
    ("4.4", "values[0]", "values[1]", "not the most accurate"),
    ("4.4", " * n", "", "Repeat"),
]

RIGHT = []

EQUIVALENT = {}
