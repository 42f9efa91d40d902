# ruff: noqa: F821
"""What lesson 1 says of its results."""

assert raters.median() == 3 and 200 < (raters >= 50).sum() < 600
assert round(raters.iloc[: len(raters) // 10].sum() / len(ratings), 1) == 0.6
assert round(1 - matrix.nnz / np.prod(matrix.shape), 2) == 0.98
assert mapped["rating"].tolist() == [0, 4, 2, 0, 3, 0, 1, 4, 2, 3]
assert relevant.merge(ratings)["rating"].min() == 4
assert len(wanted) == 4 and top_ten["item"].isin(wanted["item"]).sum() == 1
assert lists.merge(study.training("validation"), on=["user", "item"]).empty
assert (ratings.groupby("user").size() > study.training("test").groupby("user").size()).all()

# Popularity bias: what is recommended is more popular than what users choose.
assert raters[lists["item"]].mean() > 1.5 * raters[ratings["item"]].mean()
