"""Time the slider panel in real JupyterLab: kernel time for a move, and time to the picture."""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

import hybridlib as hl
from tests import browser

# Runs in the notebook's kernel, so that the times include sending the changes to the browser.
KERNEL = """
import json, random
random.seed(0)
times = {{}}
for rule in "mean", "chebyshev":
    panel.rule.value, times[rule] = rule, []
    for _ in range({moves}):
        slider, before = random.choice(list(panel.sliders.values())), panel.hybrid.index
        start = time.perf_counter()
        slider.value = random.random()
        if panel.hybrid.index != before or len(frontier) == 1:  # other moves cost next to nothing
            times[rule].append(1000 * (time.perf_counter() - start))
        assert not panel.parts["error"].html, panel.parts["error"].html
        time.sleep(0.05)
print(json.dumps({{"hybrids": len(frontier), "data": frontier.study.data.name,
                  "opening": opening, "times": times}}))
"""

# Notes when the mouse last moved, and when the frame after the panel's last change was drawn.
WATCH = """panel => {
    window.moved = window.drawn = 0;
    addEventListener("mousemove", event => { window.moved = event.timeStamp; }, true);
    const note = () => requestAnimationFrame(
        () => setTimeout(() => { window.drawn = performance.now(); }));
    const observer = new MutationObserver(note);
    for (const part of panel.querySelectorAll("[class*='-part']"))
        observer.observe(part, {childList: true, attributes: true});
}"""
SETTLED = "performance.now() - Math.max(window.moved, window.drawn) > 700"


def browser_times(page: Any, repeats: int) -> tuple[list[float], list[float]]:
    """Milliseconds from the mouse's last move to the last change: for a jump, and a fast drag."""
    panel = browser.panel(page)
    panel.get_by_role("button", name="PO-mean").click()
    panel.evaluate(WATCH)
    slider = browser.slider(panel, "Accuracy")
    track = slider.locator(".noUi-base").bounding_box()
    page.wait_for_timeout(1000)
    slider.locator(".noUi-handle").hover()
    page.mouse.down()

    def lag(*shares: float, steps: int = 1) -> float:
        for share in shares:
            page.mouse.move(track["x"] + share * track["width"], track["y"] + 3, steps=steps)
        page.wait_for_function(SETTLED, polling=100)
        return page.evaluate("window.drawn - window.moved")

    jumps = [lag(0.05 if number % 2 else 0.95) for number in range(repeats)]
    drags = [lag(0.05, 0.95, 0.05, 0.95, steps=30) for _ in range(max(1, repeats // 4))]
    page.mouse.up()
    return jumps, drags


def summary(times: list[float]) -> str:
    middle, high = np.percentile(times, [50, 95])
    return f"median {middle:.1f} ms, 95th percentile {high:.1f} ms, of {len(times)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frontier", type=Path, help="a saved frontier, to skip the search")
    parser.add_argument("--data", default="ml-1m", help="to search with the paper preset")
    parser.add_argument("--generations", type=int, help="instead of the preset's")
    parser.add_argument("--moves", type=int, default=200, help="to time in the kernel, per rule")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        file = options.frontier or Path(folder, "frontier.json")
        if options.frontier is None:
            hl.Study(hl.load(options.data), preset="paper").evolve(options.generations).save(file)
        notebook = browser.write_notebook(
            Path(folder, "benchmark.ipynb"),
            f"import os, time\nimport hybridlib as hl\nos.chdir({str(Path.cwd())!r})\n"
            f"frontier = hl.load_frontier({str(file.resolve())!r}, quiet=True)",
            "start = time.perf_counter()\npanel = hl.explore(frontier)\n"
            "opening = time.perf_counter() - start\npanel",
            KERNEL.format(moves=options.moves),
        )
        with browser.open_notebook(notebook) as page:
            browser.run_all(page)
            kernel = json.loads(page.locator(".jp-OutputArea-output pre").last.inner_text())
            jumps, drags = browser_times(page, max(2, options.moves // 10))

    print(f"{kernel['hybrids']:,} hybrids on {kernel['data']}")
    print(f"Building the panel: {kernel['opening']:.1f} s")
    for rule, times in kernel["times"].items():
        print(f"Kernel, a move to another hybrid ({rule}): {summary(times)}")
    print(f"Browser, from a move to the changed picture: {summary(jumps)}")
    print(f"Browser, lag after a fast drag: {summary(drags)}")


if __name__ == "__main__":
    main()
