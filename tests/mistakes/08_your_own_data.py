"""Answers to lesson 8's exercises, in the form that test_exercises.py describes."""

WRONG = [
    ("8.1", '"product": "item"', '"product": "product"', "columns should be"),
    ("8.2", "lambda users: np.tile(scores, (len(users), 1))", "scores", "function itself"),
    ("8.2", "np.tile(scores, (len(users), 1))", "scores", "shape"),
    ("8.2", " + 10", " + 1", "plus 10"),
    ("8.3", "refuses", "opens", "other data"),
]

RIGHT = []

EQUIVALENT = {}
