"""Draw the diagrams in tools/diagrams, and attach each to the lesson's cell that shows it.

uv run python -m tools.refresh_diagrams
"""

import base64
import re
from pathlib import Path

import nbformat
import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from hybridlib.course import HOME, LESSONS
from tests import browser

SOURCES = Path(__file__).parent / "diagrams"
TEMPLATES = Environment(loader=FileSystemLoader(SOURCES), undefined=StrictUndefined)


def names(text: str) -> list[str]:
    """The diagrams that this Markdown shows."""
    return re.findall(r"\(attachment:([\w-]+)\.png\)", text)


def svg(name: str) -> str:
    return TEMPLATES.get_template(f"{name}.jinja").render(np=np)


def main() -> None:
    with browser.chromium() as page:
        for path in sorted(HOME.glob(LESSONS)):
            notebook = nbformat.read(path, as_version=4)
            for cell in notebook.cells:
                for name in names(cell.source):
                    page.set_content(svg(name))
                    picture = base64.b64encode(page.locator("svg").screenshot()).decode()
                    cell.setdefault("attachments", {})[f"{name}.png"] = {"image/png": picture}
                    print(f"{path.name}: {name}")
            nbformat.write(notebook, path)


if __name__ == "__main__":
    main()
