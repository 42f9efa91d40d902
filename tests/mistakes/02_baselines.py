"""Answers to lesson 2's exercises, in the form that test_exercises.py describes."""

UNSEEN = "best_first[~seen[best_first]]"

WRONG = [
    ("2.1", "np.sqrt(sizes)", "sizes", "square root"),
    ("2.1", "np.sqrt(sizes) if sizes else 0", "sizes", "square root"),
    ("2.1", " if sizes else 0", "", "nobody rated"),
    ("2.1", "if sizes", "if a.sum()", "Test `b`"),
    ("2.1", "if sizes", "if b.sum()", "Test `a`"),
    ("2.1", "np.sqrt(sizes)", "min(a.sum(), b.sum())", None),
    ("2.2", "[~seen[best_first]]", "", "seen already"),
    ("2.2", f"{UNSEEN}[:n]", "[i for i in best_first[:n] if not seen[i]]", "before you cut"),
    ("2.2", UNSEEN, "np.argsort(-scores * ~seen)", "can be negative"),
    ("2.2", UNSEEN, "np.argsort(np.where(seen, np.inf, -scores))", "shorter"),
    ("2.2", f"{UNSEEN}[:n]", f"sorted({UNSEEN}[:n])", "not by position"),
    ("2.2", "[:n]", "[:n][::-1]", "best first"),
    ("2.2", f"{UNSEEN}[:n]", f"[list(scores).index(scores[i]) for i in {UNSEEN}[:n]]", None),
    ("2.3", "(spread or 1)", "scores.max()", None),
    ("2.3", "(spread or 1)", "(scores.max() or 1)", "by the range"),
    ("2.3", "(spread or 1)", "spread", "Equal scores"),
    ("2.3", "(spread or 1)", "max(spread, 1)", "below 1"),
    ("2.4", ".argsort(axis=1).argsort(axis=1)", "", "places, not scores"),
    ("2.4", ".argsort(axis=1).sum", ".sum", "One argsort"),
]

RIGHT = [
    ("2.1", "np.sqrt(sizes) if sizes else 0", "(np.sqrt(sizes) + 1e-9)"),
    ("2.2", "np.argsort(-scores)", "np.argsort(scores)[::-1]"),
    ("2.2", f"{UNSEEN}[:n]", "[i for i in best_first if not seen[i]][:n]"),
    ("2.3", "(spread or 1)", "(spread + 1e-12)"),
    ("2.4", "scores.argsort(axis=1).argsort(axis=1)", "(pd.DataFrame(scores).rank(axis=1) - 1)"),
]

EQUIVALENT = {"2.3": ["spread or 2"]}
