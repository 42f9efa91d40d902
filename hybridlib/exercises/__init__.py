"""Exercises: `check` an answer, ask for a `hint` or the `solution`, and `tally` up."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

from IPython.display import Markdown, display

from hybridlib.errors import InputError
from hybridlib.exercises.beyond import BEYOND
from hybridlib.exercises.foundations import FOUNDATIONS
from hybridlib.exercises.judging import Exercise, Status
from hybridlib.exercises.searching import SEARCHING

EXERCISES = FOUNDATIONS | SEARCHING | BEYOND
MARKS = {"not tried": "○", "wrong": "✗", "right": "✓"}

_latest: dict[str, Status] = {}
_hints_shown: Counter[str] = Counter()


def check(number: str, answer: Any) -> None:
    """Say whether an answer is not tried, wrong (and what the mistake may be) or right."""
    number, exercise = _find(number)
    status, problem = exercise.verdict(answer)
    _latest[number] = status
    message = {
        "not tried": f'Not tried yet. Replace the ..., or ask for ex.hint("{number}").',
        "wrong": f"Not yet. {problem}",
        "right": "Right!",
    }[status]
    print(f"{MARKS[status]} {number} {exercise.title}: {message}")


def hint(number: str) -> None:
    """Show one more hint each time."""
    number, exercise = _find(number)
    _hints_shown[number] += 1
    for i, text in enumerate(exercise.hints[: _hints_shown[number]], start=1):
        print(f"Hint {i} of {len(exercise.hints)}: {text}")


def solution(number: str) -> None:
    """Show the worked solution, if there is a `solutions` folder beside the notebook."""
    text = worked_solutions(Path("solutions")).get(_find(number)[0])
    if text is None:
        print("This copy has no solutions. Try ex.hint, or ask your instructor for them.")
    else:
        display(Markdown(text))


def tally(lesson: int) -> None:
    """Show how the latest check of each of a lesson's exercises went."""
    statuses = {n: _latest.get(n, "not tried") for n in EXERCISES if n.startswith(f"{lesson}.")}
    for number, status in statuses.items():
        print(f"{MARKS[status]} {number} {EXERCISES[number].title}: {status}")
    print(f"{list(statuses.values()).count('right')} of {len(statuses)} right")


def worked_solutions(folder: Path) -> dict[str, str]:
    """Each exercise's section of the Markdown files in a folder."""
    text = "\n".join(path.read_text("utf-8") for path in sorted(folder.glob("*.md")))
    sections = re.finditer(r"^## (\d+\.\d+) .*?(?=^## \d|^# Solutions|\Z)", text, re.M | re.S)
    return {section[1]: section[0] for section in sections}


def _find(number: str) -> tuple[str, Exercise]:
    if str(number) not in EXERCISES:
        raise InputError(f'There is no exercise {number!r}: use its number, such as "3.2".')
    return str(number), EXERCISES[str(number)]
