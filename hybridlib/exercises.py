"""Exercises: `check` an answer, ask for a `hint` or the `solution`, `tally` up, or `add` one.

An exercise's cell and the tally's each import this module, so that they run after a restart.
"""

import copy
import io
import re
import reprlib
import runpy
import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from IPython.display import Markdown, display

from hybridlib.course import HOME
from hybridlib.errors import InputError

Status = Literal["not tried", "wrong", "right"]
Function = Callable[..., Any]
MARKS = {"not tried": "○", "wrong": "✗", "right": "✓"}
RANDOM_TRIALS = 200


class _NotTried(Exception):
    """The stub's `...` is still in place."""


class _Failed(Exception):
    """The student's function gave no result. The message says why."""


@dataclass(frozen=True)
class Exercise:
    title: str
    hints: Sequence[str]
    judge: Callable[[Any], str | None]

    def verdict(self, answer: Any) -> tuple[Status, str]:
        """The status of any answer at all, and what is wrong with it."""
        try:
            if answer is ...:
                raise _NotTried
            with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
                problem = self.judge(answer)
        except _NotTried:
            return "not tried", ""
        except _Failed as failure:
            problem = str(failure)
        except Exception:
            problem = "The answer, or what it returns, is not of the kind that the exercise asks."
        return ("right", "") if problem is None else ("wrong", _clip(problem, 600))


_lessons: dict[str, dict[str, Exercise]] = {}
_latest: dict[str, Status] = {}
_hints_shown: Counter[str] = Counter()


def check(number: str, answer: Any) -> None:
    """Say whether an answer is not tried, wrong (and why, if the mistake is known) or right."""
    exercise = _find(number)
    status, problem = exercise.verdict(answer)
    _latest[str(number)] = status
    untried = f'Not tried yet. Replace the ..., or ask for ex.hint("{number}").'
    message = {"not tried": untried, "wrong": f"Not yet. {problem}", "right": "Right!"}[status]
    print(f"{MARKS[status]} {number} {exercise.title}: {message}")


def passed(number: str) -> bool:
    """Whether the latest check was right, so that a later cell can use the student's answer."""
    return _latest.get(str(number)) == "right"


def hint(number: str) -> None:
    """Show one more hint each time."""
    hints = _find(number).hints
    _hints_shown[str(number)] += 1
    for i, text in enumerate(hints[: _hints_shown[str(number)]], start=1):
        print(f"Hint {i} of {len(hints)}: {text}")


def solution(number: str) -> None:
    """Show the worked solution, if there is a `solutions` folder beside the notebook."""
    _find(number)
    if text := worked_solutions(Path("solutions")).get(str(number)):
        display(Markdown(text))
    else:
        print(f"No solution to {number} is beside this notebook. Try ex.hint, or your instructor.")
        print("To get the course's own, run this in a cell, and then ask again:")
        print("    !hybridlib course with-solutions --solutions\n    %cd with-solutions/notebooks")


def tally(lesson: int) -> None:
    """Show how the latest check of each of a lesson's exercises went."""
    exercises = of_lesson(lesson)
    checked = {number: _latest[number] for number in exercises if number in _latest}
    for number, status in checked.items():
        print(f"{MARKS[status]} {number} {exercises[number].title}: {status}")
    if waiting := ", ".join(number for number in exercises if number not in checked):
        print(f"Not checked since Python started: {waiting}. Choose Run > Run All Cells.")
    else:
        print(f"{list(checked.values()).count('right')} of {len(checked)} right")


def add(
    number: str,
    title: str,
    hints: Sequence[str],
    *,
    solution: Function | str | None = None,
    mistakes: Mapping[str, Any] | None = None,
    trials: Sequence[tuple[Any, ...]] = (),
    inputs: Callable[[np.random.Generator], tuple[Any, ...]] | None = None,
    agree: Function | None = None,
    judge: Callable[[Any], str | None] | None = None,
) -> None:
    """Define an exercise, such as "3.6", or replace one. It is one of three kinds.

    A choice: `solution` is the right option, and `mistakes` maps each other option to its reply.

    A function: the answer must agree with `solution` on `trials`, which are tuples of arguments
    small enough to read, and on 200 more drawn by `inputs(rng)`. `mistakes` maps each reply to a
    function that makes that mistake, and a reply is given only to an answer that behaves like its
    function throughout. Where several results are right, give `agree(got, expected, *arguments)`.

    Anything else: `judge(answer)` returns what is wrong, or None. It may use `call` and `same`.
    """
    if not re.fullmatch(r"\d+\.\d+", str(number)):
        raise InputError(f'Number an exercise by its lesson and place, as "3.6", not {number!r}.')
    if isinstance(solution, str):
        judge = partial(_choose, {solution: None, **(mistakes or {})})
    elif solution and (trials or inputs):
        draws = [inputs(np.random.default_rng(s)) for s in range(RANDOM_TRIALS)] if inputs else []
        judge = partial(_compare, solution, mistakes or {}, [*trials, *draws], agree)
    if judge is None:
        raise InputError(f"Give exercise {number} a solution with trials or inputs, or a judge.")
    of_lesson(str(number).split(".")[0])[str(number)] = Exercise(title, hints, judge)


def of_lesson(lesson: int | str) -> dict[str, Exercise]:
    """A lesson's exercises by number. The course's own are read from `notebooks/checks`."""
    if (key := str(lesson)) not in _lessons:
        _lessons[key] = {}
        for path in (HOME / "notebooks" / "checks").glob("*.py"):
            if path.name.startswith(f"{key:0>2}_"):
                runpy.run_path(str(path))
    return _lessons[key]


def worked_solutions(folder: Path) -> dict[str, str]:
    """Each exercise's section of the Markdown files in a folder."""
    text = "\n".join(path.read_text("utf-8") for path in sorted(folder.glob("*.md")))
    sections = re.finditer(r"^## (\d+\.\d+) .*?(?=^## \d|^# Solutions|\Z)", text, re.M | re.S)
    return {section[1]: section[0] for section in sections}


def call(function: Any, *arguments: Any) -> Any:
    """Run a student's function on copies of the arguments. A failure ends the check politely."""
    if not callable(function):
        raise _Failed("Pass the function itself, without calling it.")
    try:
        result = function(*copy.deepcopy(arguments))
    except (Exception, SystemExit) as error:
        why = f"raised {type(error).__name__}: {_clip(str(error), 160).rstrip('.')}."
        if type(error) is NameError:
            why += " If a cell above defines that name, choose Run > Run All Above Selected Cell."
        raise _Failed(f"{_call_text(function, arguments)} {why}") from None
    if result is ...:
        raise _NotTried
    if result is None:
        raise _Failed(f"{_call_text(function, arguments)} returned nothing. Is `return` missing?")
    return result


def same(got: Any, expected: Any) -> bool:
    """Equal to four decimals. Lists, arrays and Series are alike."""
    with suppress(Exception):
        b = np.asarray(expected)
        if hasattr(got, "__len__") and b.ndim and len(got) != len(b):
            return False
        a = np.asarray(got)
        if {a.dtype.kind, b.dtype.kind} & set("US"):
            return bool(a.tolist() == b.tolist())
        return a.shape == b.shape and np.allclose(a.astype(float), b, atol=1e-4, equal_nan=True)
    return False


def shown(value: Any) -> str:
    """A value on one short line, with its numbers rounded."""
    with suppress(Exception):
        array = np.asarray(value)
        if array.dtype.kind in "biufU" and array.size <= 100:
            return _clip(repr((array.round(4) if array.dtype.kind == "f" else array).tolist()), 120)
    return _clip(reprlib.repr(value), 120)


def _choose(replies: Mapping[str, str | None], answer: Any) -> str | None:
    for option, reply in replies.items():
        if isinstance(answer, str) and answer.strip().casefold() == option.casefold():
            return reply
    return f"Answer with one of {', '.join(map(repr, sorted(replies)))}."


def _compare(
    right: Function, mistakes: Mapping[str, Function], trials: list, agree: Any, answer: Any
) -> str | None:
    def match(got: Any, expected: Any, arguments: tuple[Any, ...]) -> bool:
        with suppress(Exception):
            return same(got, expected) or bool(agree and agree(got, expected, *arguments))
        return False

    def makes(mistake: Function, arguments: tuple[Any, ...], if_unclear: bool) -> bool:
        with suppress(_Failed):
            got, wrong = call(answer, *arguments), call(mistake, *arguments)
            return match(got, wrong, arguments) or (if_unclear and same(got, np.nan))
        return if_unclear

    for trial in trials:
        got, expected = call(answer, *trial), call(right, *trial)
        if not match(got, expected, trial):
            made = (
                reply
                for reply, mistake in mistakes.items()
                if makes(mistake, trial, False) and all(makes(mistake, t, True) for t in trials)
            )
            results = f"gave {shown(got)}, but should give {shown(expected)}"
            return f"{_call_text(answer, trial)} {results}. {next(made, '')}".strip()
    return None


def _find(number: str) -> Exercise:
    if exercise := of_lesson(str(number).split(".")[0]).get(str(number)):
        return exercise
    raise InputError(f'There is no exercise {number!r}: use its number, such as "3.2".')


def _call_text(function: Any, arguments: tuple[Any, ...]) -> str:
    return f"{getattr(function, '__name__', 'f')}({_clip(', '.join(map(shown, arguments)), 220)})"


def _clip(text: str, most: int) -> str:
    return " ".join(text[:most].split()) + ("..." if len(text) > most else "")
