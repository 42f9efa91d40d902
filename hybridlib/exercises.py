"""Exercises: `check` an answer, ask for a `hint` or the `solution`, `tally` up, or `add` one.

Each cell that uses this module imports it, so that after a restart it can say what to run.
"""

import copy
import io
import re
import reprlib
import runpy
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from textwrap import shorten
from typing import Any

import numpy as np
from IPython import get_ipython
from IPython.display import Markdown, display

from hybridlib.course import HOME
from hybridlib.errors import InputError

Function = Callable[..., Any]
RANDOM_TRIALS = 200
STATUS = {"○": "not tried", "✗": "wrong", "✓": "right"}
NOT_TRIED = "Not tried yet."
RUN_ABOVE = "If a cell above defines that name, choose Run > Run All Above Selected Cell."


class _Failed(Exception):
    """The student's function gave no result. The message says why."""


@dataclass
class Exercise:
    title: str
    hints: Sequence[str]
    judge: Callable[[Any], str | None]
    hints_shown: int = 0
    mark: str = ""  # of the latest check: ○, ✗ or ✓

    def problem(self, answer: Any) -> str | None:
        """What is wrong with any answer at all, or None."""
        try:
            with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
                return NOT_TRIED if answer is ... else self.judge(answer)
        except _Failed as failure:
            return str(failure)
        except Exception:
            return "The answer, or what it returns, is not of the kind that the exercise asks."


_lessons: dict[str, dict[str, Exercise]] = {}


def check(number: str, answer: Any) -> None:
    """Say whether an answer is not tried, wrong (and why, if the mistake is known) or right."""
    exercise = _find(number)
    if (problem := exercise.problem(answer)) is None:
        exercise.mark, reply = "✓", "Right!"
    elif problem == NOT_TRIED:
        exercise.mark, reply = "○", f'{problem} Replace the ..., or ask for ex.hint("{number}").'
    else:
        exercise.mark, reply = "✗", f"Not yet. {shorten(problem, 600)}"
    print(f"{exercise.mark} {number} {exercise.title}: {reply}")


def passed(number: str) -> bool:
    """Whether the latest check was right, for a cell that uses the answer. If not, say so."""
    if (mark := _find(number).mark) != "✓":
        print(f"This cell waits for exercise {number}." if mark else _unchecked(number))
    return mark == "✓"


def hint(number: str) -> None:
    """Show one more hint each time."""
    exercise = _find(number)
    exercise.hints_shown += 1
    for i, text in enumerate(exercise.hints[: exercise.hints_shown], start=1):
        print(f"Hint {i} of {len(exercise.hints)}: {text}")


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
    for number, each in exercises.items():
        if each.mark:
            print(f"{each.mark} {number} {each.title}: {STATUS[each.mark]}")
    waiting = ", ".join(number for number, each in exercises.items() if not each.mark)
    right = sum(each.mark == "✓" for each in exercises.values())
    print(_unchecked(waiting) if waiting else f"{right} of {len(exercises)} right")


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
        why = f"raised {type(error).__name__}: {shorten(str(error), 160).rstrip('.')}."
        why += f" {RUN_ABOVE}" if type(error) is NameError else ""
        raise _Failed(f"{_call_text(function, arguments)} {why}") from None
    if result is ...:
        raise _Failed(NOT_TRIED)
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
            rounded = array.round(4) if array.dtype.kind == "f" else array
            return shorten(repr(rounded.tolist()), 120)
    return shorten(reprlib.repr(value), 120)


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


def _unchecked(numbers: str) -> str:
    return f"Not checked since Python started: {numbers}. Choose Run > Run All Cells."


def _call_text(function: Any, arguments: tuple[Any, ...]) -> str:
    return f"{getattr(function, '__name__', 'f')}({shorten(', '.join(map(shown, arguments)), 220)})"


def _advise(cell: Any) -> None:
    """After a restart, a right answer can lead to a cell whose data is not loaded yet."""
    if cell and type(cell.error_in_exec) is NameError:
        print(RUN_ABOVE)


if shell := get_ipython():
    shell.events.register("post_run_cell", _advise)
