"""Answers to lesson 5's exercises, in the form that test_exercises.py describes."""

MASKED = "np.where(points[:, 0] >= least, points[:, 1], -np.inf)"

WRONG = [
    ("5.1", "(points - low) / (high - low)", "points", "Scale each objective"),
    ("5.1", "(points - low) / (high - low)", "points / high", "lowest to 0"),
    ("5.1", "(high - low)", "np.maximum(high - low, 1)", None),
    ("5.1", "(high - low)", "points.std(axis=0)", None),
    ("5.1", "np.argmax", "np.max", "not its score"),
    (
        "5.1",
        "(points - low) / (high - low) @ priorities",
        "((points - low) / (high - low)).sum(1)",
        "by its priority",
    ),
    ("5.2", "0.4, 0.4", "0.6, 0.6", "can be chosen"),
    ("5.2", "0.4, 0.4", "0.5, 0.5", "can be chosen"),
    ("5.2", "0.4, 0.4", "0, 0.4", "above 0"),
    ("5.3", ">=", ">", "use >="),
    ("5.3", MASKED, "points[points[:, 0] >= least, 1]", "filtered array"),
    ("5.3", MASKED, "points[:, 1]", "most novel of all"),
    ("5.3", "np.argmax", "np.max", "not the novelty"),
    ("5.4", "last", "first", "nearly flat"),
]

RIGHT = [
    ("5.1", "(points - low)", "points"),
    ("5.2", "0.4, 0.4", "0.9, 0.05"),
    ("5.3", f"np.argmax({MASKED})", f"np.argsort({MASKED})[-1]"),  # the last of those that tie
]

# Moving a whole column changes every weighted mean alike.
EQUIVALENT = {"5.1": ["(points + low)"]}
