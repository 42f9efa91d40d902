"""Answers to lesson 6's exercises, in the form that test_exercises.py describes."""

WRONG = [
    ("6.1", ".abs()", "", "absolute value"),
    ("6.2", "[1, 1, 0, 0]]", "[0, 0, 1, 1]]", "below 1"),
    ("6.3", "last", "top", "Answer with one of"),
]

RIGHT = []

EQUIVALENT = {}
