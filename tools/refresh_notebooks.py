"""Run the lessons in JupyterLab, and store their outputs.

GitHub runs no JavaScript, so each figure and panel is stored with a screenshot.

uv run python -m tools.refresh_notebooks [03 07 ...]
"""

import argparse
import base64
import os
import re
import shutil
import sys
import tempfile
from itertools import count
from pathlib import Path

import nbformat

from hybridlib.data import is_available
from tests import browser

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
FIGURE, WIDGET = "application/vnd.plotly.v1+json", "application/vnd.jupyter.widget-view+json"
NEEDS = {"06": ("ml-1m", "lastfm-2k")}  # without these it runs on the sample, unlike its prose
LARGEST = 1_100_000  # bytes


def refresh(path):
    """Run a copy alone in a folder, so that whatever it writes stays out of the checkout."""
    notebook = nbformat.read(path, as_version=4)
    with (
        tempfile.TemporaryDirectory() as folder,
        browser.open_notebook(shutil.copy(path, folder), width=1120, height=1600) as page,
    ):
        browser.command(page, "application:toggle-left-area")
        browser.run_all(page)
        page.wait_for_timeout(2000)  # a new panel scrolls into view, which would spoil a picture
        panels = (browser.panel(page, number) for number in count())
        ran = page.evaluate("window.jupyterapp.shell.currentWidget.model.toJSON().cells")
        shown = page.locator(".jp-Notebook .jp-Cell").all()
        for cell, result, element in zip(notebook.cells, ran, shown, strict=True):
            if cell.cell_type == "code":
                cell.execution_count = result["execution_count"]
                cell.outputs = nbformat.from_dict(result["outputs"])
                add_pictures(cell.outputs, element, panels)
    notebook.metadata.language_info = {"name": "python"}
    nbformat.write(notebook, path)
    size = path.stat().st_size
    print(f"{path.name}: {size / 1000:.0f} kB", "(too large)" * (size > LARGEST), flush=True)


def add_pictures(outputs, cell, panels):
    """A panel is dead without its kernel, so its picture replaces it."""
    figures = (cell.locator(".jp-RenderedPlotly .svg-container").nth(n) for n in count())
    for data in (output.get("data", {}) for output in outputs):
        if "hl-stored" in data.get("text/html", ""):  # the caption would hold a second picture
            data["text/html"] = re.sub("<img .*?>", "", data["text/html"])
        if FIGURE in data or WIDGET in data:
            drawn = next(panels if data.pop(WIDGET, None) else figures)
            data["image/png"] = base64.b64encode(drawn.screenshot()).decode()


if __name__ == "__main__":
    lessons = {path.name[:2]: path for path in sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("numbers", nargs="*", default=lessons, help="by default, every lesson")
    numbers = parser.parse_args().numbers
    for number in numbers:
        if number not in lessons:
            sys.exit(f"There is no lesson {number}: use {' '.join(lessons)}.")
        if missing := [name for name in NEEDS.get(number, ()) if not is_available(name)]:
            sys.exit(f"Lesson {number} needs {' and '.join(missing)}: set HYBRIDLIB_DATA.")
    os.environ |= {"TQDM_DISABLE": "1", "PLOTLY_RENDERER": "plotly_mimetype"}
    for number in numbers:
        refresh(lessons[number])
