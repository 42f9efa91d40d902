"""Run the lessons and store their outputs, with a picture of each figure and panel for GitHub.

uv run --group render python -m tools.refresh_notebooks [03 07 ...]
"""

import base64
import os
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat
import plotly.io
from nbclient import NotebookClient

from tests import browser

ROOT = Path(__file__).parents[1]
FIGURE, WIDGET = "application/vnd.plotly.v1+json", "application/vnd.jupyter.widget-view+json"
LARGEST = 1_100_000  # bytes


def refresh(path, scratch):
    """Work on a copy, so that whatever a lesson writes stays out of the checkout."""
    copy = Path(shutil.copy(path, scratch / "notebooks"))
    notebook = nbformat.read(copy, as_version=4)
    options = {"store_widget_state": False, "record_timing": False, "coalesce_streams": True}
    NotebookClient(notebook, resources={"metadata": {"path": copy.parent}}, **options).execute()
    shown = [
        out["data"] for cell in notebook.cells for out in cell.get("outputs", []) if "data" in out
    ]
    draw_figures([data for data in shown if FIGURE in data], scratch)
    draw_panels([data for data in shown if WIDGET in data], copy)
    notebook.metadata.language_info = {"name": "python"}
    nbformat.write(notebook, path)
    size = path.stat().st_size
    print(f"{path.name}: {size / 1000:.0f} kB", "(too large)" * (size > LARGEST))


def draw_figures(outputs, scratch):
    figures = [{part: data[FIGURE][part] for part in ("data", "layout")} for data in outputs]
    files = [scratch / f"{i}.png" for i in range(len(figures))]
    if figures:
        plotly.io.write_images(figures, files, validate=False)
    for data, file in zip(outputs, files, strict=True):
        data.pop("text/html", None)
        data["image/png"] = base64.b64encode(file.read_bytes()).decode()


def draw_panels(outputs, path):
    """A widget is dead without its kernel, so store a screenshot from real JupyterLab instead."""
    if not outputs:
        return
    with browser.open_notebook(path) as page:
        browser.command(page, "application:toggle-left-area")
        browser.run_all(page)
        for number, data in enumerate(outputs):
            del data[WIDGET]
            picture = browser.panel(page, number).screenshot()
            data["image/png"] = base64.b64encode(picture).decode()
            if path.name.startswith("00"):
                (ROOT / "docs" / "images" / "panel.png").write_bytes(picture)


if __name__ == "__main__":
    os.environ |= {"TQDM_DISABLE": "1", "PLOTLY_RENDERER": "plotly_mimetype"}
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        (scratch / "notebooks").mkdir()
        for part in "example", "paper":
            shutil.copytree(ROOT / "data" / part, scratch / "data" / part)
        for path in sorted((ROOT / "notebooks").glob("[0-9][0-9]_*.ipynb")):
            if not sys.argv[1:] or path.name[:2] in sys.argv[1:]:
                refresh(path, scratch)
