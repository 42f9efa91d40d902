# The code behind `check` and `ready`. Run this cell; you do not need to read it.
import copy
import inspect
import sys
import traceback
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

LIBRARIES = ("hybridlib", "deap", "moocore", "pymoo", "implicit", "lenskit", "sklearn")


def guarded(function: Callable, name: str, banned: Sequence[str] = LIBRARIES) -> Callable:
    """The same function, but it fails if it calls a banned module or changes its arguments."""

    def call(*arguments: Any) -> Any:
        used, earlier = [], sys.getprofile()
        before = [copy.copy(a) if isinstance(a, np.ndarray) else None for a in arguments]
        given = [a if b is None else b.copy() for a, b in zip(arguments, before, strict=True)]

        def watch(frame: Any, event: str, _: Any) -> None:
            if event == "call" and (module := frame.f_globals.get("__name__")) not in used:
                used.append(module)

        sys.setprofile(watch)
        try:
            result = function(*given)
        finally:
            sys.setprofile(earlier)
            for module in used:
                own = not f"{module}.".startswith(tuple(f"{each}." for each in banned))
                assert own, f"{name} calls {module}, which earns no marks: write it yourself."
        if result is None or result is ...:
            raise NotImplementedError(f"{name} is not written yet, or has no return.")
        for old, new in zip(before, given, strict=True):
            kept = old is None or np.array_equal(old, new, equal_nan=True)
            assert kept, f"{name} changes an array that it was given: work on a copy."
        return result

    return call


def expect(got: Any, right: Any, question: str, *mistakes: tuple[Any, str]) -> None:
    """Fail unless `got` is `right`. Each mistake is a wrong result, and what to say about it."""

    def equals(value: Any) -> bool:
        return np.shape(got) == np.shape(value) and np.allclose(got, value, rtol=1e-4, atol=1e-4)

    def brief(value: Any) -> str:
        return " ".join(np.array2string(np.asarray(value), precision=4, threshold=30).split())

    numbers = np.asarray(got).dtype.kind in "biuf"
    assert numbers, f"{question} should give numbers, not this {type(got).__name__}."
    if not equals(right):
        for wrong, advice in mistakes:
            assert not equals(wrong), advice
        shapes = f"should have shape {np.shape(right)}, not {np.shape(got)}."
        assert np.shape(got) == np.shape(right), f"{question} {shapes}"
        nan = " A NaN usually comes from dividing 0 by 0." if np.isnan(got).any() else ""
        raise AssertionError(f"{question} should give {brief(right)}, not {brief(got)}.{nan}")


@np.errstate(all="ignore")
def fault(test: Callable, names: dict[str, Any], *more: Any) -> str:
    """What this test finds wrong with the function that its first parameter names, or ""."""
    name, *_ = inspect.signature(test).parameters
    if not callable(names.get(name)):
        return f"{name} is not defined: run its cell, and keep its name."
    try:
        test(guarded(names[name], name, getattr(test, "banned", LIBRARIES)), *more)
    except (AssertionError, NotImplementedError) as error:
        return str(error) or f"{name} stopped with {type(error).__name__}."
    except (Exception, SystemExit) as error:
        steps = traceback.walk_tb(error.__traceback__)
        own = [(f, n) for f, n in steps if f.f_globals is names and f.f_code.co_name in names]
        where = f" in {own[-1][0].f_code.co_name}, line {own[-1][1]}" if own else ""
        return f"{type(error).__name__}{where}: {error}"
    return ""


def check(test: Callable) -> None:
    """Run one public test, and say how it went."""
    problem = fault(test, test.__globals__)
    print(f"✗ {problem}" if problem else "✓ The public test passes.")


def ready(*functions: str) -> bool:
    """Whether these functions pass their public tests. If not, say what is missing."""
    names = vars(sys.modules["__main__"])
    tests = {name: names.get(f"test_{name}") for name in functions}
    waiting = [name for name, test in tests.items() if not test or fault(test, names)]
    if waiting:
        print(f"Run this cell again when these pass their tests: {', '.join(waiting)}.")
    return not waiting
