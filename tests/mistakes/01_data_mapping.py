"""Answers to lesson 1's exercises, in the form that test_exercises.py describes."""

PARTS = "rows[2 * size :], rows[:size], rows[size : 2 * size]"
LARGEST = "np.sort(counts)[::-1][:k]"

WRONG = [
    ("1.1", "[::-1]", "", "not the smallest"),
    ("1.1", " / counts.sum()", "", "Divide by the total"),
    ("1.1", LARGEST, "counts[counts >= np.sort(counts)[-k]]", "exactly k"),
    ("1.1", LARGEST, "np.unique(counts)[::-1][:k]", None),
    ("1.1", "[:k]", "[:min(k, 2)]", None),
    ("1.2", "<", "<=", "strictly lower"),
    ("1.2", "5 * ", "", "Multiply"),
    ("1.2", "(counts < count).mean()", "(np.unique(counts) < count).mean()", None),
    ("1.3", "rows[2 * size :]", "rows[size:]", "leak"),
    ("1.3", "rows[size : 2 * size]", "rows[:size]", "share rows"),
    ("1.3", "default_rng(seed)", "default_rng()", "same seed"),
    ("1.3", "default_rng(seed)", "default_rng(0)", "Another seed"),
    ("1.3", PARTS, "rows >= 2 * size, rows < size, rows // size == 1", "not True and False"),
    ("1.3", PARTS, f"[set(part) for part in ({PARTS})]", "array or list"),
    ("1.3", "permutation(n)", "permutation(n - 1).tolist() + [n - 1]", "never reached"),
    ("1.4", "B", "C", "`train` alone"),
]

RIGHT = [
    ("1.1", LARGEST, "pd.Series(counts).nlargest(k)"),
    ("1.2", "(counts < count).mean()", "np.searchsorted(np.sort(counts), count) / len(counts)"),
    ("1.3", PARTS, "np.split(rows, [n - 2 * size, n - size])"),
    ("1.3", "permutation(n)", "permutation(n).tolist()"),
]
