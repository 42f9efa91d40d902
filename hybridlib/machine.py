"""Cores, memory and progress bars."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numba
import psutil

from hybridlib.errors import InputError

Job = TypeVar("Job")
Result = TypeVar("Result")

# Compiles a function that other compiled functions can call cheaply and that threads can run side
# by side. It allocates nothing, so it needs no reference counts (_nrt), which threads fight over.
_OPTIONS: Any = {"cache": True, "nogil": True, "error_model": "numpy", "_nrt": False}
compiled: Callable[[Callable], Callable] = numba.njit(**_OPTIONS)
inlined: Callable[[Callable], Callable] = numba.njit(**_OPTIONS, forceinline=True)


def on_all_cores(
    work: Callable[[Job], Result], jobs: Iterable[Job], worthwhile: bool = True
) -> list[Result]:
    """`work(job)` for each job, in order. NUMBA_NUM_THREADS limits the number of cores."""
    jobs = list(jobs)
    if len(jobs) == 1 or not worthwhile:
        return [work(job) for job in jobs]
    pool = ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]
    try:
        return list(pool.map(work, jobs))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # an interrupt does not wait for the rest


def chunks(total: int, size: int) -> list[slice]:
    """Slices of at most `size` that cover range(total)."""
    size = max(1, size)
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]


def require_memory(size: float, fix: str) -> None:
    """Refuse a job of `size` bytes that would not fit."""
    free = psutil.virtual_memory().available
    if size > free:
        raise InputError(
            f"This needs about {size / 1e9:.1f} GB of memory, with {free / 1e9:.1f} GB free: {fix}."
        )


def progress(label: str, total: int, quiet: bool = False) -> Any:
    """A bar that appears when a step takes a while, and goes away when it ends."""
    from tqdm.auto import tqdm

    off = quiet or bool(os.environ.get("TQDM_DISABLE"))  # tqdm's notebook bar ignores it
    return tqdm(desc=label, total=total, leave=False, delay=0.5, disable=off)
