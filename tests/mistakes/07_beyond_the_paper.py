"""Answers to lesson 7's exercises, in the form that test_exercises.py describes."""

WRONG = [
    ("7.1", ".mean(", ".min(", "MMR"),
    ("7.1", ".mean(", ".max(", "not the largest"),
    ("7.1", ".mean(", ".sum(", "not the sum"),
    ("7.1", "[:, taken].mean(axis=1)", "[taken[-1]]", "only the last"),
    ("7.1", "[:, taken]", "", None),
    ("7.1", "+ strength", "- strength", "do not subtract"),
    ("7.1", "(1 - strength) * scores + strength", "strength * scores + (1 - strength)", "weight"),
    ("7.1", "merit[taken] = -np.inf", "", "taken already"),
    ("7.2", " + 0.01", "", "Add 0.01 first"),
    ("7.2", "(popularity + 0.01) ** power", "(popularity**power + 0.01)", "not after"),
    ("7.2", "** power", "** 0.5", "not always 0.5"),
    ("7.2", "scores / ", "scores * ", "favours popular"),
    ("7.2", "scores / ", "abs(scores) / ", None),
    ("7.3", "1 + (rank - 1)", "rank", "does not beat itself"),
    ("7.3", "1 + ", "", "one more"),
    ("7.3", "/ negatives", "/ (negatives + 1)", "negatives alone"),
    ("7.3", "/ negatives * unrated", "* unrated // negatives", "not //"),
]

RIGHT = [
    ("7.1", "np.argmax(merit)", "np.argsort(merit)[-1]"),  # the last of those that tie
    ("7.1", "[:, taken].mean(axis=1)", "[taken].mean(axis=0)"),
    ("7.3", "/ negatives * unrated", "* unrated / negatives"),
]
