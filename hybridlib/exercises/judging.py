"""What an exercise is, and how an answer is judged."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

Status = Literal["not tried", "wrong", "right"]
Judge = Callable[[Any], str | None]  # says what is wrong with an answer, or None if nothing is


class NotTried(Exception):
    """The stub's `...` is still in place."""


class Failed(Exception):
    """The student's function gave no result. The message says why."""


@dataclass(frozen=True)
class Exercise:
    title: str
    hints: tuple[str, ...]  # from a nudge to nearly the answer
    judge: Judge

    def verdict(self, answer: Any) -> tuple[Status, str]:
        try:
            if answer is ...:
                raise NotTried
            problem = self.judge(answer)
        except NotTried:
            return "not tried", ""
        except Failed as failure:
            problem = str(failure)
        return ("right", "") if problem is None else ("wrong", problem)


@dataclass(frozen=True)
class Trial:
    """Arguments, the right result, and the results that known mistakes give."""

    arguments: tuple[Any, ...]
    expected: Any
    mistakes: Sequence[tuple[Any, str]] = ()
    otherwise: str = ""  # what any other wrong result on this trial suggests


def tries(*trials: Trial) -> Judge:
    """Judge a function by its results."""

    def judge(function: Any) -> str | None:
        for trial in trials:
            got = call(function, *trial.arguments)
            if not same(got, trial.expected):
                known = (why for wrong, why in trial.mistakes if same(got, wrong))
                return (
                    f"{_call_text(function, trial.arguments)} gave {shown(got)}, but should give "
                    f"{shown(trial.expected)}. {next(known, trial.otherwise)}"
                ).strip()
        return None

    return judge


def choice(right: str, wrong: dict[str, str]) -> Judge:
    """Judge a multiple-choice answer. Each wrong choice has its own reply."""

    def judge(answer: Any) -> str | None:
        replies: dict[str, str | None] = {right: None, **wrong}
        for option, reply in replies.items():
            if str(answer).strip().casefold() == option.casefold():
                return reply
        return f"Answer with one of {', '.join(map(repr, sorted(replies)))}."

    return judge


def call(function: Any, *arguments: Any) -> Any:
    """Run a student's function on copies of the arguments."""
    if not callable(function):
        raise Failed("Pass the function itself, without calling it.")
    try:
        result = function(*copy.deepcopy(arguments))
    except Exception as error:
        raise Failed(f"{_call_text(function, arguments)} raised {error!r}.") from None
    if result is ...:
        raise NotTried
    if result is None:
        raise Failed(f"{_call_text(function, arguments)} returned nothing. Is `return` missing?")
    return result


def same(got: Any, expected: Any) -> bool:
    """Equal to four decimals. Lists, arrays and Series are alike."""
    try:
        a, b = np.asarray(got), np.asarray(expected)
        if b.dtype.kind in "US":
            return bool(a.tolist() == b.tolist())
        return a.shape == b.shape and np.allclose(a.astype(float), b, atol=1e-4, equal_nan=True)
    except (TypeError, ValueError):
        return False


def shown(value: Any) -> str:
    """A value on one line, with its numbers rounded."""
    try:
        array = np.asarray(value)
        text = repr((array.round(4) if array.dtype.kind == "f" else array).tolist())
    except (TypeError, ValueError):
        text = repr(value)
    return text if len(text) <= 120 else text[:117] + "..."


def _call_text(function: Any, arguments: tuple[Any, ...]) -> str:
    return f"{getattr(function, '__name__', 'f')}({', '.join(map(shown, arguments))})"
