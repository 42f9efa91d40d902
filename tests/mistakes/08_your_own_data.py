"""Answers to lesson 8's exercises, in the form that test_exercises.py describes."""

GROUPED = 'log.groupby(["customer", "product"]).size()'
RATERS = "(train.seen.sum(axis=0) + 10)"

WRONG = [
    ("8.1", '"customer": "user", ', "", "columns should be"),
    ("8.1", "log.groupby", "log.drop_duplicates().groupby", "the rows are"),
    ("8.1", GROUPED, 'pd.crosstab(log["customer"], log["product"]).stack()', "never occur"),
    ("8.1", "", "def tidy(log): return log.value_counts()", "not a Series"),
    ("8.1", ".size()", ".size().clip(upper=2)", "the rows are"),
    ("8.2", RATERS, "(train.seen.shape[0] + 10)", "own raters"),
    ("8.2", RATERS, "train.seen.sum(axis=0)", "Add the 10 to"),
    ("8.2", RATERS, "train.seen.sum(axis=0) + 10", "before you divide"),
    ("8.2", "train.stars", "train.seen", "Add up the stars"),
    ("8.2", "+ 10", "+ 5", None),
    ("8.2", "len(users)", "2", "shape"),
    ("8.2", "lambda users: np.tile(scores, (len(users), 1))", "scores", "function itself"),
    ("8.3", "refuses", "opens", "nobody would notice"),
]

RIGHT = [
    ("8.1", GROUPED, 'log[["customer", "product"]].value_counts()'),
    ("8.2", "np.tile(scores, (len(users), 1))", "np.ones(users.stars.shape) * scores"),
]
