"""Cores, memory, compilation and progress bars."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import numba
import psutil
import pyarrow
from tqdm import tqdm

from hybridlib.errors import InputError

Job = TypeVar("Job")
Result = TypeVar("Result")

CGROUP = Path("/sys/fs/cgroup")


def compiled(function: Callable, **options: Any) -> Any:
    """Compile a function that threads can run side by side. It may not allocate arrays.

    Numba's cache notices changes to the function's own file only. So whatever compiled code needs
    from another file must reach it as an argument.
    """
    # Without allocation there is no need for reference counts (_nrt), which threads fight over.
    result = numba.njit(nogil=True, error_model="numpy", _nrt=False, **options)(function)
    with suppress(RuntimeError):  # no folder is writable, so each process compiles anew
        result.enable_caching()
    return result


def on_all_cores(work: Callable[[Job], Result], jobs: Iterable[Job]) -> list[Result]:
    """`work(job)` for each job, in order. NUMBA_NUM_THREADS limits the number of cores."""
    jobs = list(jobs)
    if len(jobs) == 1:
        return [work(jobs[0])]
    pool = ThreadPoolExecutor(vars(numba.config)["NUMBA_NUM_THREADS"])
    try:
        return list(pool.map(work, jobs))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # an interrupt does not wait for the rest


def chunks(total: int, size: int) -> list[slice]:
    """Slices of at most `size` that cover range(total)."""
    size = max(1, size)
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]


def free_memory() -> int:
    """The bytes that the machine, the container and the process's own limits all still allow."""
    process = psutil.Process()
    used, free = process.memory_info(), [psutil.virtual_memory().available]
    for name in "memory.max", "memory/memory.limit_in_bytes":
        with suppress(OSError, ValueError):  # not Linux, or "max"
            free.append(int((CGROUP / name).read_text()) - used.rss)
    if sys.platform == "linux":
        for kind, size in (psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data):
            if (limit := process.rlimit(kind)[0]) != psutil.RLIM_INFINITY:
                free.append(limit - size)
    return max(0, min(free))


def require_memory(size: float, fix: str) -> None:
    """Refuse a job of `size` bytes that would not fit."""
    pyarrow.default_memory_pool().release_unused()  # what reading the data left behind
    if size > (free := free_memory()):
        raise InputError(
            f"This needs about {size / 1e9:.1f} GB of memory, with {free / 1e9:.1f} GB free: {fix}."
        )


@contextmanager
def progress(label: str, total: int, quiet: bool = False) -> Iterator[Any]:
    """A bar that appears when a step takes a while, and goes away when it ends."""
    off = quiet or bool(os.environ.get("TQDM_DISABLE"))
    options: dict[str, Any] = {"disable": off or None}  # None hides it where no terminal is
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if hasattr(shell, "kernel") and not off:
        options = {"file": _NotebookLine(), "ncols": 72, "ascii": False, "disable": False}
    with tqdm(desc=label, total=total, leave=False, delay=0.5, **options) as bar:
        yield bar


class _NotebookLine:
    """One line of plain output that rewrites itself. A widget would be dead once it is saved."""

    shown: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        if text.strip("\r"):
            line = {"text/plain": text.strip()} if text.strip() else {}
            if self.shown is None:
                self.shown = display(line, raw=True, display_id=True)
            else:
                self.shown.update(line, raw=True)

    def flush(self) -> None:
        pass
