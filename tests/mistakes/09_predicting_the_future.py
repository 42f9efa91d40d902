"""Answers to lesson 9's exercises, in the form that test_exercises.py describes."""

WRONG = [
    ("9.1", "ascending=False", "", "earliest"),
    ("9.1", "<= n", "> n", "train on"),
    ("9.1", "pd.Series(days)", "pd.Series(range(len(days)))", "not the positions"),
    ("9.1", "<= n", "<= n + 1", "too many"),
    ("9.1", "<= n", "== 1", "whatever n is"),
    ("9.1", ".groupby(users).rank(", '.rank(method="min", ', "their own"),
    ("9.1", "<= n", "== n", None),
    ("9.2", "days[days <= today]", "days", "leak"),
    ("9.2", "<=", "<", "Today's own"),
    ("9.2", "today - known", "today - np.unique(known)", "two votes"),
    ("9.2", "today - known", "known - today", "count less"),
    ("9.2", "days[days <= today]", "np.minimum(days, today)", None),
    ("9.3", "average", "month", "only those made by then"),
    ("9.4", "tested - known", "tested & known", "do have"),
    ("9.4", "/ len(tested)", "/ len(set(users))", "not by all users"),
    (
        "9.4",
        "len(tested - known) / len(tested)",
        "np.mean([user not in known for user in users[days >= start]])",
        "each user once",
    ),
    ("9.4", "tested - known", "tested ^ known", None),
]

RIGHT = [
    ("9.1", "(place <= n).to_numpy()", "list(place <= n)"),
    ("9.2", "np.sum(0.5 ** (today - known))", "sum(1 / 2 ** (today - day) for day in known)"),
    ("9.4", "len(tested - known) / len(tested)", "np.mean([u not in known for u in tested])"),
]
