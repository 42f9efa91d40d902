"""Answers to lesson 6's exercises, in the form that test_exercises.py describes."""

WRONG = [
    ("6.1", ".abs()", "", "absolute value"),
    ("6.1", "(ours - published).abs()", "(published - ours)", "absolute value"),
    ("6.1", "idxmax", "max", "not the size"),
    ("6.1", "idxmax", "argmax", "not its position"),
    ("6.1", "- published", "- published.to_numpy()", "by name"),
    ("6.1", "(ours - published)", "ours.sub(published, fill_value=0)", "only one Series"),
    ("6.1", "ours - published", "ours / published - 1", None),
    ("6.2", "[1, 1, 0, 0]]", "[0, 0, 1, 1]]", "below 1"),
    ("6.2", "1", "0", "at least one user"),
    ("6.3", "last", "first", "score low"),
    ("6.3", "last", "top", "Answer with one of"),
]

RIGHT = [
    ("6.1", ".idxmax()", ".iloc[::-1].idxmax()"),  # the last of those that tie
    ("6.2", "0", "1"),
]
