"""Every lesson's checks accept right answers, refuse wrong ones, and name only real mistakes.

`tests/mistakes/NN_name.py` holds each lesson's answers:

- WRONG: (exercise, a piece of its worked solution, what replaces it, a piece of the reply). With no
  piece, the replacement is the whole answer. A reply of None means that no mistake may be named.
- RIGHT: (exercise, piece, replacement) for other right answers.
- EQUIVALENT: {exercise: [a piece of the changed line]} for mutants that are still right.
"""

import ast
import copy
import itertools
import re
import runpy
import sys
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest

from hybridlib import exercises as ex
from hybridlib.errors import InputError

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
EXERCISES = {
    number: exercise
    for path in sorted(NOTEBOOKS.glob("checks/*.py"))
    for number, exercise in ex.of_lesson(int(path.name[:2])).items()
}
SOLUTIONS = {
    number: re.search(r"```python\n(.*?)```", text, re.S)[1]
    for number, text in ex.worked_solutions(NOTEBOOKS / "solutions").items()
}
STUBS = {
    found[1]: (cell.source, found[2])
    for path in NOTEBOOKS.glob("*.ipynb")
    for cell in nbformat.read(path, 4).cells
    if cell.cell_type == "code"
    and (found := re.search(r'ex\.check\("(.*?)", (\w+)\)', cell.source))
}
LISTED = [runpy.run_path(path) for path in sorted(Path(__file__).parent.glob("mistakes/*.py"))]
WRONG = [row for lesson in LISTED for row in lesson["WRONG"]]
RIGHT = [row for lesson in LISTED for row in lesson.get("RIGHT", [])]
EQUIVALENT = {n: lines for lesson in LISTED for n, lines in lesson.get("EQUIVALENT", {}).items()}

OPERATORS = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq, ast.GtE],
    ast.NotEq: [ast.Eq, ast.Gt],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
}
PAIRS = ["any all", "min max", "argmin argmax", "idxmin idxmax", "minimum maximum", "sum mean"]
NAMES = {a: b for pair in PAIRS for a, b in itertools.permutations(pair.split())}
NAMES |= {"sort": "array", "sorted": "list"}


def variants(node):
    """Small changes to one node of a syntax tree."""
    match node:
        case ast.Compare(left, [op], right):
            return [ast.Compare(left, [new()], right) for new in OPERATORS.get(type(op), [])]
        case ast.BinOp(left, op, right):
            return [ast.BinOp(left, new(), right) for new in OPERATORS.get(type(op), [])]
        case ast.BoolOp(op, values):
            return [ast.BoolOp(new(), values) for new in OPERATORS[type(op)]] + values
        case ast.UnaryOp(_, operand):
            return [operand]
        case ast.Constant(bool(value)):
            return [ast.Constant(not value)]
        case ast.Constant(int(value)):
            return [ast.Constant(value + 1), ast.Constant(value - 1)]
        case ast.Constant(float(value)):
            return [ast.Constant(value * 1.1 or 1.0)]
        case ast.Name(name) if name in NAMES:
            return [ast.Name(NAMES[name])]
        case ast.Attribute(value, name) if name in NAMES:
            return [ast.Attribute(value, NAMES[name])]
    return []


def mutants(source):
    """Each source that is one small change away, with its changed line."""
    tree = ast.parse(source)
    lines = ast.unparse(tree).splitlines()
    for node in ast.walk(tree):
        for variant in variants(node):
            mutant = ast.unparse(copy.deepcopy(tree, {id(node): variant}))
            yield mutant, " ".join(x.strip() for x in mutant.splitlines() if x not in lines)


def problem(number, source):
    names = {"np": np, "pd": pd, "ex": ex}
    exec(source, names)
    return EXERCISES[number].problem(names[STUBS[number][1]])


def edited(number, piece, replacement):
    assert piece in SOLUTIONS[number]
    return SOLUTIONS[number].replace(piece, replacement) if piece else replacement


def test_each_exercise_has_a_stub_hints_a_solution_and_a_tested_mistake():
    assert set(EXERCISES) == set(STUBS) == set(SOLUTIONS) == {row[0] for row in WRONG}
    assert all(len(exercise.hints) >= 2 for exercise in EXERCISES.values())


@pytest.mark.parametrize("number", EXERCISES)
def test_the_stub_is_untried_and_the_solution_right(number):
    assert problem(number, STUBS[number][0]) == ex.NOT_TRIED
    assert problem(number, SOLUTIONS[number]) is None


@pytest.mark.parametrize("number", EXERCISES)
def test_junk_is_wrong_with_a_short_reply(number, capsys):
    values = [None, -7, "text", {1, 2}, {}, [[1], [2, 3]], np.arange(10**5), "x" * 10**5, object()]
    values += [np.nan, ({1}, {2}, {3}), pd.DataFrame({"a": range(999)})]
    functions = [lambda *_, value=value: value for value in values]
    functions += [lambda *_: 1 / 0, lambda *_: sys.exit("x" * 999), lambda *a: print(a), lambda: 0]
    for answer in values + functions:
        ex.check(number, answer)
        said, warned = capsys.readouterr()
        assert re.fullmatch(r"✗ .*?: Not yet\. .{1,610}\n", said) and not warned


@pytest.mark.parametrize("number", [n for n in EXERCISES if "def " in SOLUTIONS.get(n, "")])
def test_mutated_solutions_are_refused(number):
    passing = [line for code, line in mutants(SOLUTIONS[number]) if problem(number, code) is None]
    listed = EQUIVALENT.get(number, [])
    assert [line for line in passing if not any(piece in line for piece in listed)] == []
    assert [piece for piece in listed if not any(piece in line for line in passing)] == []


@pytest.mark.parametrize(("number", "piece", "replacement", "diagnosis"), WRONG)
def test_a_wrong_answer_gets_its_own_reply(number, piece, replacement, diagnosis):
    reply = problem(number, edited(number, piece, replacement))
    assert reply not in (None, ex.NOT_TRIED) and len(reply) <= 600  # or its end would be cut off
    assert diagnosis in reply if diagnosis else not re.search(r"should give .*\. [A-Z`]", reply)


@pytest.mark.parametrize(("number", "piece", "replacement"), RIGHT)
def test_another_right_answer_passes(number, piece, replacement):
    assert problem(number, edited(number, piece, replacement)) is None


def test_an_instructor_adds_an_exercise_in_one_call(capsys):
    ex.add(
        "90.1",
        "Double",
        ["Add.", "Add it to itself."],
        solution=lambda x: 2 * x,
        trials=[(3,)],
        inputs=lambda rng: (rng.integers(-9, 9),),
        mistakes={"That is the square.": lambda x: x * x},
    )
    ex.add("90.2", "Pick", ["Think."], solution="yes", mistakes={"no": "Think again."})

    def said(function, *arguments):
        function(*arguments)
        return capsys.readouterr().out

    assert "Run All Cells" in said(ex.tally, 90)
    assert "square" in said(ex.check, "90.1", lambda x: x**2)
    assert "square" not in said(ex.check, "90.1", lambda x: 3 * x)  # which also gives 9
    assert "Not yet" in said(ex.check, "90.1", lambda x: 2 * abs(x))
    assert not ex.passed("90.1")
    assert "waits for exercise 90.1" in capsys.readouterr().out
    assert "Right!" in said(ex.check, "90.1", lambda x: x + x)
    assert ex.passed("90.1") and not capsys.readouterr().out
    assert "Not checked since Python started: 90.2" in said(ex.tally, 90)
    assert "Think again" in said(ex.check, "90.2", " No")
    assert "1 of 2 right" in said(ex.tally, 90)
    assert [said(ex.hint, "90.1").count("Hint") for _ in range(3)] == [1, 2, 2]
    with pytest.raises(InputError, match="trials or inputs"):
        ex.add("90.3", "Untestable", [], solution=abs)
    with pytest.raises(InputError, match="no exercise"):
        ex.hint("90.3")


def test_solutions_show_only_where_they_were_handed_out(tmp_path, monkeypatch, capsys):
    shown = []
    monkeypatch.setattr(ex, "display", shown.append)
    monkeypatch.chdir(tmp_path)
    ex.solution("3.1")
    assert "--solutions" in capsys.readouterr().out
    monkeypatch.chdir(NOTEBOOKS)
    ex.solution("3.1")
    assert [SOLUTIONS["3.1"] in text.data for text in shown] == [True]
