"""Every solution passes, every stub is untried, and plausible mistakes get the right diagnosis."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from hybridlib import exercises as ex

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
SOLUTIONS = {
    number: re.search(r"```python\n(.*?)```", text, re.S)[1]
    for number, text in ex.worked_solutions(NOTEBOOKS / "solutions").items()
}
STUBS = {
    found[1]: (source, found[2])
    for path in NOTEBOOKS.glob("*.ipynb")
    for cell in json.loads(path.read_bytes())["cells"]
    if (found := re.search(r'ex\.check\("(.*?)", (\w+)\)', source := "".join(cell["source"])))
}

# The exercise, a piece of its solution, what a student might write instead, and the diagnosis.
MISTAKES = [
    ("0.1", "falls", "rises", "nothing to choose"),
    ("1.1", "[::-1]", "", "largest counts"),
    ("1.1", " / counts.sum()", "", "Divide by the total"),
    ("1.2", "<", "<=", "strictly lower"),
    ("1.2", "5 * ", "", "Multiply"),
    ("1.3", "rows[2 * size :]", "rows[size:]", "leak"),
    ("1.3", "rows[size : 2 * size]", "rows[:size]", "share rows"),
    ("1.3", "default_rng(seed)", "default_rng()", "same seed"),
    ("1.3", "default_rng(seed)", "default_rng(0)", "Another seed"),
    ("1.4", "B", "C", "`train` alone"),
    ("2.1", "np.sqrt(sizes)", "sizes", "square root"),
    ("2.1", "else 0", "else np.nan", "nobody rated"),
    ("2.2", "[~seen[best_first]]", "", "seen already"),
    (
        "2.2",
        "best_first[~seen[best_first]][:n]",
        "[i for i in best_first[:n] if not seen[i]]",
        "before you cut",
    ),
    ("2.2", "best_first[~seen[best_first]]", "np.argsort(-scores * ~seen)", "can be negative"),
    ("2.3", "(spread or 1)", "scores.max()", "by the range"),
    ("2.3", "(spread or 1)", "(spread or np.nan)", "Equal scores"),
    ("2.4", ".argsort(axis=1).argsort(axis=1)", "", "places, not scores"),
    ("2.4", ".argsort(axis=1).sum", ".sum", "one argsort"),
    ("3.1", "<=", "<", "use <="),
    ("3.1", "return ", "", "Is `return` missing"),
    ("3.1", "ranks <=", "rank <=", "NameError"),
    ("3.2", "rng.integers(1, tied + 1)", "1", "favour the target"),
    ("3.2", "rng.integers(1, tied + 1)", "tied", "against the target"),
    ("3.2", "(1, tied + 1)", "(tied)", "start at 1"),
    ("3.2", "rng.integers(1, tied + 1)", "1 + rng.binomial(tied - 1, 0.5)", "equally likely"),
    ("3.3", ", weights=discounts", "", "discount is missing"),
    ("3.3", "1 - popularity", "popularity", "how well known"),
    ("3.4", "0.85", "1", "discounts are missing"),
    ("3.4", ", weights=weights", "", "weight the other places"),
    ("3.4", ", weights=0.85 ** np.arange(n)", "", "outer mean"),
    ("3.4", "max(1, j - k)", "abs(j - k)", "not abs"),
    ("3.4", " if j != k", "", "to itself"),
    ("3.5", "per case", "both", "no new users"),
    ("4.1", "not any", "any", "dominated ones"),
    ("4.1", "all(other >= p)", "all(other > p)", "equal on the rest"),
    ("4.1", " and any(other > p)", "", "itself"),
    ("4.2", "beats.sum(axis=1) @ beats", "beats.sum(axis=0)", "counts the dominators"),
    ("4.2", " @ beats", "", "Those are the strengths"),
    ("4.3", "C", "B", "second-nearest"),
    ("4.4", "values[0]", "values[1]", "not the most accurate"),
    ("4.4", " * n", "", "Repeat"),
    ("5.1", "(points - low) / (high - low)", "points", "Scale each objective"),
    ("5.2", "0.4, 0.4", "0.6, 0.6", "can be chosen"),
    ("5.2", "0.4, 0.4", "0, 0.4", "is dominated"),
    ("5.3", ">=", ">", "use >="),
    (
        "5.3",
        "np.where(points[:, 0] >= least, points[:, 1], -np.inf)",
        "points[points[:, 0] >= least, 1]",
        "filtered array",
    ),
    ("5.4", "last", "first", "nearly flat"),
    ("6.1", ".abs()", "", "absolute value"),
    ("6.2", "[1, 1, 0, 0]]", "[0, 0, 1, 1]]", "below 1"),
    ("6.3", "last", "top", "Answer with one of"),
    ("7.1", ".mean(", ".max(", "not the largest"),
    ("7.1", ".mean(", ".sum(", "mean distance"),
    ("7.1", "merit[taken] = -np.inf", "", "taken already"),
    ("7.2", " + 0.01", "", "Add 0.01"),
    ("7.2", "scores / ", "scores * ", "favours popular"),
    ("7.3", "1 + (rank - 1)", "rank", "does not beat itself"),
    ("8.1", '"product": "item"', '"product": "product"', "columns should be"),
    ("8.2", "lambda users: np.tile(scores, (len(users), 1))", "scores", "function itself"),
    ("8.2", "np.tile(scores, (len(users), 1))", "scores", "shape"),
    ("8.2", " + 10", " + 1", "plus 10"),
    ("8.3", "refuses", "opens", "other data"),
]


def verdict(number, source):
    names = {"np": np, "pd": pd, "ex": ex}
    exec(source, names)
    return ex.EXERCISES[number].verdict(names[STUBS[number][1]])


def test_each_exercise_has_a_stub_hints_a_solution_and_a_tested_mistake():
    assert set(ex.EXERCISES) == set(STUBS) == set(SOLUTIONS) == {row[0] for row in MISTAKES}
    assert all(len(exercise.hints) >= 2 for exercise in ex.EXERCISES.values())


@pytest.mark.parametrize("number", ex.EXERCISES)
def test_the_stub_is_untried_and_the_solution_right(number):
    assert verdict(number, STUBS[number][0]) == ("not tried", "")
    assert verdict(number, SOLUTIONS[number]) == ("right", "")


@pytest.mark.parametrize("number", ex.EXERCISES)
@pytest.mark.parametrize(
    "answer", [None, 7, "text", [[1], [2, 3]], lambda *_: "text", lambda *_: {}]
)
def test_nonsense_is_wrong_and_no_crash(number, answer):
    assert ex.EXERCISES[number].verdict(answer)[0] == "wrong"


@pytest.mark.parametrize(("number", "right", "wrong", "diagnosis"), MISTAKES)
def test_a_mistake_is_named(number, right, wrong, diagnosis):
    assert right in SOLUTIONS[number]
    status, message = verdict(number, SOLUTIONS[number].replace(right, wrong))
    assert status == "wrong"
    assert diagnosis in message


def test_hints_come_one_at_a_time_and_the_tally_follows_the_latest_check(capsys):
    ex.hint("3.4")
    assert capsys.readouterr().out.count("Hint") == 1
    ex.hint("3.4")
    assert capsys.readouterr().out.count("Hint") == 2
    ex.check("3.5", "both")
    ex.check("3.5", "Per Case")
    ex.tally(3)
    assert "1 of 5 right" in capsys.readouterr().out


def test_solutions_show_only_where_they_were_handed_out(tmp_path, monkeypatch, capsys):
    shown = []
    monkeypatch.setattr(ex, "display", shown.append)
    monkeypatch.chdir(tmp_path)
    ex.solution("3.1")
    assert "no solutions" in capsys.readouterr().out
    monkeypatch.chdir(NOTEBOOKS)
    ex.solution("3.1")
    assert [SOLUTIONS["3.1"] in text.data for text in shown] == [True]
