"""Remake the sample's page, docs/sliders.html, and the picture of the panel, docs/images/panel.png.

uv run python -m tools.refresh_page
"""

import tempfile
from pathlib import Path

from tests import browser

DOCS = Path(__file__).resolve().parents[1] / "docs"
CELL = f"""
import hybridlib as hl
panel = hl.explore(hl.Study(hl.load(), quiet=True).evolve())
panel.save({str(DOCS / "sliders.html")!r})
panel
"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        notebook = browser.write_notebook(Path(folder, "panel.ipynb"), CELL)
        with browser.open_notebook(notebook, height=1000) as page:
            browser.command(page, "application:toggle-left-area")
            browser.run_all(page)
            browser.panel(page).screenshot(path=DOCS / "images" / "panel.png")
    print(f"sliders.html: {(DOCS / 'sliders.html').stat().st_size / 1000:.0f} kB")
