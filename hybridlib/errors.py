"""The one exception that users are meant to see, and the one check of their arguments."""

from dataclasses import dataclass
from math import inf
from numbers import Integral, Real
from typing import Any

import numpy as np


class InputError(ValueError):
    """Something the user gave cannot be used. The message is one sentence that names the fix."""


@dataclass(frozen=True)
class Numbers:
    """The finite numbers from `low` to `high`."""

    low: float = -inf
    high: float = inf
    whole: bool = False

    def __contains__(self, value: Any) -> bool:
        kind = isinstance(value, Integral if self.whole else Real)
        kind &= not (self.whole and isinstance(value, bool))
        return kind and self.low <= value <= self.high and abs(value) < inf

    def __repr__(self) -> str:
        top = "up" if self.high == inf else f"to {self.high:.10g}"
        return f"a {'whole ' * self.whole}number" + f" from {self.low:.10g} {top}" * (
            self.low > -inf
        )


def require(name: str, value: Any, *allowed: Any) -> Any:
    """The value, if it is one of these choices or among these `Numbers`."""
    plain = value is None or np.isscalar(value)
    if plain and any(value in (each if isinstance(each, Numbers) else [each]) for each in allowed):
        return value
    choices = " or ".join(filter(None, [", ".join(map(repr, allowed[:-1])), repr(allowed[-1])]))
    raise InputError(f"{name} must be {choices}, not {value!r:.60}.")
