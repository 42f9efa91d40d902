"""Seconds for each thing that users call, with the default preset."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import hybridlib as hl
from benchmarks.report import hardware, in_new_process, show, timed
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
    t["hybrid.explain (ms)"] = median_ms(hybrid.explain, data.users.index[:100])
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
    with timed(t, "study.rival()"):
        study.rival()
    return t


def own_objective(name):
    """The default search with three objectives, and with a fourth."""
    data, t = hl.load(name), {}
    years = np.random.default_rng(0).integers(1950, 2016, len(data.items))

    def age(lists):
        return 2016 - np.nanmean(lists.values(years)[:, :10], axis=1)

    for label, fourth in {
        "none": [],
        "one's own, in NumPy": [age],
        "calibration": ["calibration"],
    }.items():
        study = hl.Study(data, objectives=[*hl.metrics.OBJECTIVES, *fourth], quiet=True)
        with timed(t, label):
            study.evolve()
    return t


def time_to_sliders(python, folder):
    """A new process, from its first import to the panel: with nothing compiled, and then again."""
    script = "import hybridlib as hl; hl.explore(hl.Study(hl.load(), quiet=True).evolve())"
    t = {}
    for run in range(4):
        with timed(t, run):
            in_new_process(python, script, NUMBA_CACHE_DIR=str(folder))
    return {"the very first time": t.pop(0), "afterwards (median of 3)": np.median([*t.values()])}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="*", default=["sample", "ml-1m", "lastfm-2k"])
    parser.add_argument("--beside", help="the Python of another release, to time in the same run")
    args = parser.parse_args()
    pythons = {"hybridlib": sys.executable, "the other release": args.beside}
    with tempfile.TemporaryDirectory() as scratch:
        start = {n: time_to_sliders(p, Path(scratch) / n) for n, p in pythons.items() if p}
        show("From a new process to the sliders", pd.DataFrame(start).rename_axis("start"), 1)
        times = pd.DataFrame({name: time_everything(name, Path(scratch)) for name in args.data})
    fourth = pd.Series(own_objective(args.data[0]), name="seconds").rename_axis("fourth objective")
    show("The search", fourth.to_frame(), 1)
    show(hardware(), times.rename_axis("work"), 2)
