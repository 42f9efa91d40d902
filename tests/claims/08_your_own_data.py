# ruff: noqa: F821
"""What lesson 8's prose says of its results."""

import re
from dataclasses import replace
from pathlib import Path

import nbformat

from hybridlib.course import HOME

assert "Relevant: a rating of 8 or more" in repr(data)
assert data.history(user)["item"].str.startswith("0").all()

assert (len(survey.users), len(survey.items)) == (25, 30)
assert classroom.labels["accuracy"] == "Accuracy (recall@5)"
assert "among 14 unseen items" in repr(classroom)
chance = classroom.compare().loc["Chance", "recall@5"]
assert 1 / 3 < chance < accuracy.loc[("EASE", "recall@5"), "low"]
assert f"chance recall@5 {chance:.3f}" in accuracy.columns.name
assert round(accuracy.loc[("EASE", "recall@5"), "mean"], 2) == 0.64
assert (accuracy["high"] - accuracy["low"] > 0.3).all()

recall = table["recall@10"]
assert recall["TopPop"] < recall["RandomWalk"] < 0.6 * recall["EASE"]
assert table.loc["Hybrid", "eild@20"] < table.loc["EASE", "eild@20"]

differences = outside.loc["Elsewhere"]
assert differences["high"].iloc[[0, 2]].max() < 0 < differences.loc["epc@20", "low"]

twins = replace(data, items=data.items.assign(title="One title"))
visitor = twins.history(user).head(3)["item"].tolist()
assert (
    len(hl.Study(twins, constituents=["EASE"], quiet=True).hybrid("EASE").recommend(liked=visitor))
    == 10
)

for attempt, refusal in [
    (lambda: hl.Study(data, recommenders={"Elsewhere": leaky}, quiet=True), "held-out pairs"),
    (
        lambda: hl.load_frontier(
            "results/book_club.json",
            hl.load(data.ratings.iloc[1:], items=data.items, users=data.users),
            recommenders=mine,
        ),
        "other data",
    ),
]:
    try:
        said = attempt()
    except hl.InputError as error:
        said = error
    assert refusal in str(said)

page = Path("results/page.html").read_text("utf-8")
assert not any(f'"{reader}"' in page for reader in data.users.index)

lesson = nbformat.read(HOME / "notebooks" / "08_your_own_data.ipynb", 4)
prose = "\n".join(cell.source for cell in lesson.cells)
report = Path("results/club/report.html")
report.unlink(missing_ok=True)
get_ipython().run_line_magic("run", re.search(r"(?m)^%run (.*)", prose)[1])
assert report.exists()
