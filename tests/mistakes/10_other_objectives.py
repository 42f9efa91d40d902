"""Answers to lesson 10's exercises, in the form that test_exercises.py describes."""

WRONG = [
    ("10.1", "1 / len(each)", "1", "Divide each vote"),
    ("10.1", " / len(films)", "", "Make it a share"),
    ("10.1", "genre in each", 'genre in "|".join(each)', "whole names"),
    ("10.1", "genre in each", "genre == each[0]", None),
    ("10.2", "0.85", "1.0", "all places alike"),
    ("10.2", "len(publishers) * ", "", "all the lists"),
    ("10.2", "* attention)", "* attention[::-1])", "first place"),
    ("10.2", "0.85", "0.5", None),
    ("10.3", "[:, :10]", "", "first ten"),
    ("10.3", "nanmax", "max", "missing price"),
    ("10.3", "axis=1", "axis=0", "each place"),
    ("10.3", ", axis=1", "", "one for all"),
    ("10.3", "np.nanmax", "-np.nanmax", "sign"),
    ("10.3", "nanmax", "nanmean", None),
    ("10.4", "**m", "**(m - 1)", "either one"),
    ("10.4", "0.5**m", "1 / (2 * m)", None),
]

RIGHT = [
    ("10.1", "1 / len(each)", "len(each) ** -1"),
    ("10.2", "np.arange(publishers.shape[1])", "np.arange(1, publishers.shape[1] + 1)"),
    (
        "10.3",
        "",
        "highest_price = lambda lists: pd.DataFrame(lists.values('price')).loc[:, :9].max(axis=1)",
    ),
    ("10.4", "0.5**m", "1 / 2**m"),
]
