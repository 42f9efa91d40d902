"""Runs one submission in a process of its own, and otter's tests on what it defines.

The server that forks these processes has imported this module, so none of them pays for importing
otter or starting a kernel. That is most of what `otter run` spends on a submission.
"""

import multiprocessing
import os
import signal
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from threading import Event, Lock, RLock
from typing import Any

import psutil
from IPython.core.interactiveshell import InteractiveShell
from otter.test_files import ExceptionTestFile
from threadpoolctl import threadpool_limits
from tqdm import tqdm
from traitlets.config import Config

from assignments.limits import PATIENCE, TooSlow, time_limit

_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    [__name__, "assignments.master", "hybridlib.study", "scipy.stats"]
)
GRACE = 5  # seconds beyond the child's own limits, after which it is ended
_STARTING = Lock()  # `start` polls every other child, which is not safe in two threads at once


@dataclass
class Outcome:
    """The marks for each function that was tested, and the reasons for any that were lost."""

    marks: dict[str, float] = field(default_factory=dict)
    reasons: list[str] = field(default_factory=list)


def run(
    cells: Mapping[int, str], tests: Mapping[str, str], seconds: float, cancelled: Event
) -> Outcome:
    """A cell or a test may take `seconds`. Marks that were earned before a crash are kept."""
    outcome = Outcome()
    receiver, sender = _PROCESSES.Pipe(duplex=False)
    with receiver, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        process = _PROCESSES.Process(target=_child, args=(cells, tests, seconds, folder, sender))
        with sender, _STARTING:
            process.start()
        try:
            # The child stops slow code itself. This is for code that it cannot interrupt.
            for kind, *news in _messages(receiver, 2 * PATIENCE * seconds + GRACE, cancelled):
                if kind == "step":
                    (step,) = news
                elif kind == "reason":
                    outcome.reasons += news
                else:
                    outcome.marks[news[0]] = news[1]
                if len(outcome.marks) == len(tests):
                    break
        except (EOFError, TimeoutError) as error:
            what = "crashed or exited" if isinstance(error, EOFError) else "hung, and was ended,"
            outcome.reasons.insert(0, f"It {what} in {step}.")
        finally:
            _end(process)
    return outcome


def _messages(receiver: Connection, patience: float, cancelled: Event) -> Iterator[tuple]:
    yield "step", "starting"
    deadline = time.monotonic() + patience
    while not cancelled.is_set():
        if receiver.poll(0.2):
            yield receiver.recv()
            deadline = time.monotonic() + patience
        elif time.monotonic() > deadline:
            raise TimeoutError


def _end(process: multiprocessing.process.BaseProcess) -> None:
    """End the submission, its descendants, and whatever else is left in its process group."""
    assert process.pid is not None
    family = []
    with suppress(psutil.NoSuchProcess):
        family = [parent := psutil.Process(process.pid), *parent.children(recursive=True)]
    with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group of zombies
        os.killpg(process.pid, signal.SIGKILL)
    for member in family:
        with suppress(psutil.NoSuchProcess):
            member.kill()
    with _STARTING:
        process.join()


def _child(
    cells: Mapping[int, str],
    tests: Mapping[str, str],
    seconds: float,
    folder: str,
    sender: Connection,
) -> None:
    os.setsid()
    os.set_inheritable(sender.fileno(), False)
    os.chdir(folder)
    for stream in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    os.environ["MPLBACKEND"] = "agg"  # no windows
    threadpool_limits(1)
    tqdm.set_lock(RLock())  # its default is a semaphore, which a killed process would leak
    files = [ExceptionTestFile.from_string(source, name) for name, source in tests.items()]

    config = Config({"HistoryManager": {"enabled": False}})
    shell: Any = InteractiveShell.instance(config=config, ipython_dir=folder)
    shell.system = lambda command: None  # a set-up cell's %pip must not change the marker's Python
    shell.enable_gui = lambda gui=None: None
    shell.showtraceback = lambda *_, **__: None
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    for number, source in cells.items():
        sender.send(("step", f"cell {number}"))
        try:
            with time_limit(seconds):
                shell.run_cell(source, silent=True).raise_error()
        except TooSlow as error:
            sender.send(("reason", f"Cell {number}: {error}"))
        except BaseException as error:
            sender.send(("reason", f"Cell {number}: {type(error).__name__}: {error}"))

    for file in files:
        sender.send(("step", f"the tests of {file.name}"))
        file.run(shell.user_ns)
        if failed := next((each for each in file.test_case_results if not each.passed), None):
            problem = failed.message.partition("\nAssertionError: ")[2] or failed.message
            sender.send(("reason", f"{file.name} ({failed.test_case.name} test): {problem}"))
        sender.send(("marks", file.name, file.score))
    time.sleep(60)  # so that the parent can still find this process's descendants
