"""The whole `hybridlib run`, in time and memory, on large generated inputs."""

import argparse
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

import hybridlib as hl
from benchmarks import generate
from benchmarks.report import hardware, show, timed
from benchmarks.timings import median_ms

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


def interactive(source, saved):
    """What a user waits for once the search is done."""
    data, t = hl.load(source), {}
    frontier = hl.load_frontier(saved, data, quiet=True)
    t["recommend (ms)"] = median_ms(frontier.select().recommend, data.users.index[:20])
    with timed(t, "hl.explore (s)"):
        slider = hl.explore(frontier).sliders["novelty"]
    t["a slider move (ms)"] = median_ms(partial(setattr, slider, "value"), np.linspace(0, 1, 21))
    return t


def growth(home):
    """recommend_all for ten times the users, with item and user attributes."""
    t = {}
    for users in 4000, 40_000:
        generate.ratings(home, users, items=3000, pairs=30 * users, least=10, genres=True)
        rng = np.random.default_rng(0)
        groups = {
            name: rng.integers(n, size=users) for name, n in [("gender", 2), ("occupation", 20)]
        }
        people = pd.DataFrame({"userId": range(1, users + 1), **groups})
        data = hl.load(home / "ratings.csv", items=home / "movies.csv", users=people)
        hybrid = hl.Study(data, quiet=True).evolve(1).select()
        with timed(t, f"{users:,}"):
            hybrid.recommend_all()
    return pd.Series(t, name="seconds").rename_axis("users").to_frame()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", default=list(INPUTS))
    parser.add_argument("--keep", type=Path, help="a folder to keep the generated inputs in")
    args, rows, waits = parser.parse_args(), [], {}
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
                print(*rows[-1], flush=True)
                if preset == "default":
                    os.environ["HYBRIDLIB_DATA"] = str(home)
                    waits[name] = interactive(source, Path(scratch) / "frontier.json")
        show("recommend_all", growth(Path(scratch)), 1)
    show("After the search", pd.DataFrame(waits).T.rename_axis("input"), 1)
    show(hardware(), pd.DataFrame(rows, columns=["input", "work", "seconds", "peak GB"]), 1)


if __name__ == "__main__":
    main()
