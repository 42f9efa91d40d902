"""Answers to lesson 5's exercises, in the form that test_exercises.py describes."""

WRONG = [
    ("5.1", "(points - low) / (high - low)", "points", "Scale each objective"),
    ("5.2", "0.4, 0.4", "0.6, 0.6", "can be chosen"),
    ("5.2", "0.4, 0.4", "0, 0.4", "is dominated"),
    ("5.3", ">=", ">", "use >="),
    (
        "5.3",
        "np.where(points[:, 0] >= least, points[:, 1], -np.inf)",
        "points[points[:, 0] >= least, 1]",
        "filtered array",
    ),
    ("5.4", "last", "first", "nearly flat"),
]

RIGHT = []

EQUIVALENT = {}
