"""A time limit for students' code. The test files hold a copy, so that Gradescope has it too."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

PATIENCE = 4  # code that only waits, or runs on a busy machine, gets so many times as long


class TooSlow(BaseException):
    """Not an Exception, so that a student's `except Exception` does not catch it."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise TooSlow after so much processor time, so that a busy machine costs no marks."""

    def stop(*_: object) -> None:
        raise TooSlow(f"stopped at the limit of {seconds:g} s: it hangs, or is too slow.")

    earlier = {number: signal.signal(number, stop) for number in (signal.SIGPROF, signal.SIGALRM)}
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, PATIENCE * seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.setitimer(signal.ITIMER_REAL, 0)
        for number, handler in earlier.items():
            signal.signal(number, handler)
