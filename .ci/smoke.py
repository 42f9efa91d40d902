"""A study on each split, a figure, the panel and the command, on whatever is installed."""

import subprocess
import sys

import hybridlib as hl

data = hl.load()
for holdout in "random", "time":
    study = hl.Study(data, holdout=holdout)
    frontier = study.evolve(5)
    recall = study.compare(frontier.picks())["recall@10"]
    assert recall["PO-acc"] > 1.5 * recall["TopPop"], recall
    assert "PO-acc" in hl.figures.frontier(frontier, marked=frontier.picks()).to_json()

    panel = hl.explore(frontier)
    for wanted in study.labels:
        for name, slider in panel.sliders.items():
            slider.value = float(name == wanted)
        assert panel.hybrid.weights == frontier.select(**{wanted: 1}).weights
    assert len(panel.hybrid.recommend(panel.user)) == 10

# Through a file, so that the reader runs too.
data.ratings[:20_000].to_csv("ratings.csv", index=False)
command = ["run", "ratings.csv", "--out", "results", "--generations", "2"]
subprocess.run([sys.executable, "-m", "hybridlib", *command], check=True, stdout=subprocess.DEVNULL)
assert len(hl.load_frontier("results/frontier.json", hl.load("ratings.csv"))) > 1
