"""Answers to lesson 3's exercises, in the form that test_exercises.py describes."""

DRAW = "rng.integers(1, tied + 1)"

WRONG = [
    ("3.1", "<=", "<", "use <="),
    ("3.1", "return ", "", "Is `return` missing"),
    ("3.1", "ranks <=", "rank <=", "NameError"),
    ("3.2", DRAW, "1", "favours the target"),
    ("3.2", DRAW, "tied", "against the target"),
    ("3.2", DRAW, "(tied + 1) / 2", "always 3"),
    ("3.2", DRAW, "1 + rng.random() * (tied - 1)", "1500 values"),
    ("3.2", DRAW, "np.random.randint(1, tied + 1)", "Draw from `rng`"),
    ("3.2", DRAW, "rng.integers(1, min(tied, 3) + 1)", "from 4 to 8"),
    ("3.2", "(1, tied + 1)", "(tied)", "start at 1"),
    ("3.2", DRAW, "1 + rng.binomial(tied - 1, 0.5)", "equally likely"),
    ("3.3", ", weights=discounts", "", "discount is missing"),
    ("3.3", "1 - popularity", "popularity", "how well known"),
    ("3.4", "0.85", "1", "discounts are missing"),
    ("3.4", "0.85", "0.8", None),
    ("3.4", "j - k", "k - j", None),
    ("3.4", "max(1, j - k) - 1", "j", None),
    ("3.4", ", weights=weights", "", "weight the other places"),
    ("3.4", ", weights=0.85 ** np.arange(n)", "", "outer mean"),
    ("3.4", "max(1, j - k)", "abs(j - k)", "not abs"),
    ("3.4", " if j != k", "", "to itself"),
    ("3.5", "per case", "both", "no new users"),
]

RIGHT = [
    (
        "3.2",
        f"above + {DRAW}",
        "1 + list(np.lexsort((rng.random(len(scores)), -scores))).index(target)",
    ),
    ("3.3", "np.arange(len(popularity))", "np.arange(1, len(popularity) + 1)"),
]

# A constant factor in the weights cancels.
EQUIVALENT = {"3.4": ["k) + 1)", "k) - 2)", "k) - 0)"]}
