"""Time a slider's move in a real kernel and on the saved page, and weigh the page."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.report import hardware, show
from tests import browser

# Runs in the notebook's kernel, so that the times include sending the changes to the browser.
OPEN = """
time.sleep(1)  # for the search's threads to rest
start = time.process_time()
panel = hl.explore(frontier)
opening = 1000 * (time.process_time() - start)
panel
"""
KERNEL = """
random.seed(0)
times = []
for _ in range({moves}):
    slider, before = random.choice(list(panel.sliders.values())), panel.hybrid.index
    start = time.perf_counter()
    slider.value = random.random()
    if panel.hybrid.index != before or len(frontier) == 1:
        times.append(1000 * (time.perf_counter() - start))
    assert not panel.drawing.state["error"], panel.drawing.state["error"]
    time.sleep(0.05)
panel.save({page!r})
print(json.dumps([f"{{len(frontier):,}} hybrids on {{frontier.study.data.name}}", opening, times]))
"""

# Each move is made as a frame begins, and timed until that frame has been laid out and painted.
PAGE = """async moves => {
    const sliders = document.querySelectorAll(".hl-priority input"), times = [];
    const caption = () => document.querySelector(".hl-caption b").textContent;
    for (let move = 0; move < moves; move++) {
        await new Promise(done => setTimeout(() => requestAnimationFrame(done), 30));
        const slider = sliders[move % sliders.length], before = caption();
        const start = performance.now();
        slider.value = (move * 0.618) % 1;
        slider.dispatchEvent(new Event("input", {bubbles: true}));
        await new Promise(done => setTimeout(done));
        if (caption() !== before || !move) times.push(performance.now() - start);
    }
    return times;
}"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="a named set or a file, instead of the sample")
    parser.add_argument("--frontier", type=Path, help="a saved frontier, to skip the search")
    parser.add_argument("--moves", type=int, default=200)
    options = parser.parse_args()
    frontier = f"hl.Study(hl.load({options.data!r}), quiet=True).evolve()"
    if options.frontier:
        frontier = f"hl.load_frontier({str(options.frontier.resolve())!r}, quiet=True)"

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        saved = Path(folder, "page.html")
        notebook = browser.write_notebook(
            Path(folder, "benchmark.ipynb"),
            "import json, os, random, time\nimport hybridlib as hl",
            f"os.chdir({str(Path.cwd())!r})\nfrontier = {frontier}",
            OPEN,
            KERNEL.format(moves=options.moves, page=str(saved)),
        )
        with browser.open_notebook(notebook) as page:
            browser.run_all(page)
            printed = page.locator(".jp-OutputArea-output pre").last.inner_text()
        title, opening, kernel = json.loads(printed)
        with browser.chromium() as page:
            page.goto(saved.as_uri())
            moves = page.evaluate(PAGE, options.moves)
        size = saved.stat().st_size / 1000

    rows = {
        "hl.explore and its imports, ms of CPU": (opening, 400),
        "a move in the kernel, median ms": (np.median(kernel), 30),
        "a move in the kernel, 95th percentile": (np.percentile(kernel, 95), 30),
        "a move on the page, median ms": (np.median(moves), 16),
        "a move on the page, 95th percentile": (np.percentile(moves, 95), 16),
        "the page, kB": (size, 2000),
    }
    table = pd.DataFrame(rows.values(), list(rows), ["measured", "limit"]).rename_axis("measure")
    print(f"{hardware()}. Only moves that select another hybrid count.")
    show(f"The panel: {title}", table, 1)
    sys.exit(int((table["measured"] > table["limit"]).any()))


if __name__ == "__main__":
    main()
