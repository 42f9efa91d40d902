"""The whole `hybridlib run`, in time and memory, on large generated inputs."""

import argparse
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import pandas as pd
import psutil

from benchmarks import generate
from benchmarks.report import hardware, show

INPUTS = {
    "lastfm-1k": generate.listening_log,
    "ten-million": partial(
        generate.ratings, users=70_000, items=10_700, pairs=10**7, least=20, genres=True
    ),
    "sparse": partial(
        generate.ratings, users=150_000, items=50_000, pairs=600_000, least=2, genres=False
    ),
}


def measure(arguments, home):
    """Seconds, and peak gigabytes in memory, of a Python process."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [sys.executable, *arguments], env=os.environ | {"HYBRIDLIB_DATA": str(home)}
    )
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    if process.returncode:
        raise SystemExit(f"{arguments} failed")
    return time.perf_counter() - start, peak / 1e9


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", default=list(INPUTS))
    parser.add_argument("--keep", type=Path, help="a folder to keep the generated inputs in")
    args, rows = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as scratch:
        home = args.keep or Path(scratch)
        for name in args.inputs:
            if not (home / name).exists():
                (home / name).mkdir(parents=True)
                INPUTS[name](home / name)
            source = name if name == "lastfm-1k" else str(home / name)
            rows.append(
                (
                    name,
                    "hl.load",
                    *measure(["-c", f"import hybridlib as hl; hl.load({source!r})"], home),
                )
            )
            for preset in ["default", "paper"] if name == "lastfm-1k" else ["default"]:
                run = ["run", source, "--preset", preset, "--out", scratch, "--overwrite"]
                rows.append(
                    (name, f"run, {preset} preset", *measure(["-m", "hybridlib", *run], home))
                )
    show(hardware(), pd.DataFrame(rows, columns=["input", "work", "seconds", "peak GB"]), 1)


if __name__ == "__main__":
    main()
