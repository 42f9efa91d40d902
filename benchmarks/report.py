"""Printing and timing, for all the benchmarks."""

import json
import os
import platform
import subprocess
import tempfile
import time
from contextlib import contextmanager

import pandas as pd
import psutil
from llvmlite.binding import get_host_cpu_name


def show(title, table, digits=3):
    """Print a DataFrame as a Markdown table."""
    table = table if isinstance(table.index, pd.RangeIndex) else table.reset_index()

    def cell(value):
        return f"{value:.{digits}f}" if isinstance(value, float) else str(value)

    rows = [table.columns, ["---"] * table.shape[1], *table.itertuples(index=False)]
    print(
        f"\n### {title}\n",
        *("| " + " | ".join(map(cell, row)) + " |" for row in rows),
        sep="\n",
        flush=True,
    )


def hardware():
    memory = psutil.virtual_memory().total / 2**30
    cores = f"{psutil.cpu_count()} cores ({get_host_cpu_name()})"
    return f"{cores}, {memory:.0f} GiB, Python {platform.python_version()}"


@contextmanager
def timed(seconds, name):
    start = time.perf_counter()
    yield
    seconds[name] = time.perf_counter() - start


def in_new_process(python, script, *arguments, **environment):
    """What the script prints as JSON. It runs elsewhere, so as to import that Python's release."""
    command = [python, "-c", script, *map(str, arguments)]
    text = subprocess.check_output(command, cwd=tempfile.gettempdir(), env=os.environ | environment)
    return json.loads(text or "null")
