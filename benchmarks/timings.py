"""Seconds for each thing that users call, with the default preset."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import hybridlib as hl
from benchmarks.report import hardware, show, timed
from hybridlib.views.report import report_html


def median_ms(call, arguments):
    times = []
    for argument in arguments:
        start = time.perf_counter()
        call(argument)
        times.append(time.perf_counter() - start)
    return 1000 * np.median(times)


def time_everything(name, folder):
    t = {}
    with timed(t, "hl.load"):
        data = hl.load(name)
    with timed(t, "hl.Study"):
        study = hl.Study(data, quiet=True)
    with timed(t, "study.evolve()"):
        frontier = study.evolve()
    with timed(t, "frontier.table"):
        len(frontier.table)
    with timed(t, "study.compare, with baselines and tests"):
        table = study.compare(frontier.picks())
    hybrid, rng = frontier.select(1, 1, 1), np.random.default_rng(0)
    t["frontier.select (ms)"] = median_ms(lambda q: frontier.select(*q), rng.random((200, 3)))
    t["hybrid.recommend (ms)"] = median_ms(hybrid.recommend, data.users.index[:100])
    visitors = rng.choice(data.items.index, (50, 3)).tolist()
    t["hybrid.recommend, visitor (ms)"] = median_ms(lambda v: hybrid.recommend(liked=v), visitors)
    with timed(t, "hybrid.recommend_all"):
        hybrid.recommend_all()
    with timed(t, "policy.report"):
        frontier.personalise().report()
    with timed(t, "hl.explore"):
        hl.explore(frontier)
    with timed(t, "four figures"):
        for figure in "frontier", "frontier_3d", "triangle", "growth":
            getattr(hl.figures, figure)(frontier)
    with timed(t, "report.html"):
        report_html(frontier, table)
    with timed(t, "frontier.save"):
        frontier.save(folder / "frontier.json")
    with timed(t, "hl.load_frontier"):
        hl.load_frontier(folder / "frontier.json", data, quiet=True)
    with timed(t, 'hl.Study(negatives="all")'):
        whole = hl.Study(data, negatives="all", quiet=True)
    with timed(t, "its evolve()"):
        whole.evolve()
    return t


def time_to_sliders(folder):
    """A new process, from its first import to the panel: with nothing compiled, and then again."""
    script = "import hybridlib as hl; hl.explore(hl.Study(hl.load(), quiet=True).evolve())"
    script = f"import os; os.environ['NUMBA_CACHE_DIR'] = {str(folder)!r}; {script}"
    t = {}
    for name in "the very first time", "afterwards":
        with timed(t, name):
            subprocess.run([sys.executable, "-c", script], check=True)
    with timed(t, "importing the library"):
        subprocess.run([sys.executable, "-c", "from hybridlib import Study"], check=True)
    with timed(t, "hybridlib --help"):
        subprocess.run(
            [sys.executable, "-m", "hybridlib", "--help"], check=True, capture_output=True
        )
    return t


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="*", default=["sample", "ml-1m", "lastfm-2k"])
    names = parser.parse_args().data
    with tempfile.TemporaryDirectory() as scratch:
        start = pd.Series(time_to_sliders(Path(scratch)), name="seconds")
        show("From a new process to the sliders", start.rename_axis("start").to_frame(), 1)
        times = pd.DataFrame({name: time_everything(name, Path(scratch)) for name in names})
    show(hardware(), times.rename_axis("work"), 2)
