"""Answers to lesson 4's exercises, in the form that test_exercises.py describes."""

WRONG = [
    ("4.1", "not any", "any", "dominated ones"),
    ("4.1", "all(other >= p)", "all(other > p)", "equal on the rest"),
    ("4.1", " and any(other > p)", "", "itself"),
    ("4.1", "all(other >= p) and any(other > p)", "all(other <= p) and any(other < p)", "Higher"),
    ("4.1", "    return", "    points = points[:, :2]\n    return", "every objective"),
    ("4.1", "    return", "    points = points.round()\n    return", None),
    ("4.2", "all(a >= b) and any(a > b)", "all(a > b)", "equal on the rest"),
    ("4.2", " and any(a > b)", "", "itself"),
    ("4.2", "beats.sum(axis=1) @ beats", "beats.sum(axis=0)", "counts the dominators"),
    ("4.2", "beats.sum(axis=1) @ beats", "beats @ beats.sum(axis=1)", "Sum over the points"),
    ("4.2", "axis=1", "axis=0", "Strength is how many"),
    ("4.2", " @ beats", "", "Those are the strengths"),
    ("4.2", " @ beats", " ** 2 @ beats", None),
    ("4.3", "C", "B", "second-nearest"),
    ("4.4", "values[0]", "values[1]", "not the most accurate"),
    ("4.4", "individual.fitness.values[0]", "individual[0]", "not the most accurate"),
    ("4.4", " * n", "", "Repeat"),
    ("4.4", " * n", " * len(archive)", "Repeat"),
]

RIGHT = [
    ("4.1", "all(other >= p)", "(other - p).min() >= 0"),
    ("4.2", "beats.sum(axis=1) @ beats", "[beats[column].sum() for column in beats.T]"),
    ("4.3", "C", "c"),
    ("4.4", "values[0]", "values"),
]
