"""Hand out the course: clean notebooks for students, and slides for lecturers."""

import json
import os
import re
from pathlib import Path

from hybridlib.errors import InputError
from hybridlib.output import write_files

_PACKAGE = Path(__file__).parent
# The course's files are inside the package in a wheel, and beside it in a checkout.
HOME = _PACKAGE / "handout" if (_PACKAGE / "handout").is_dir() else _PACKAGE.parent
DATA = HOME / "data"  # holds example/ and paper/
LESSONS = "notebooks/[0-9][0-9]_*.ipynb"
SLIDE_STYLE = """<style>
.reveal section section { max-height: 860px; overflow-y: auto; }
.reveal .jp-RenderedImage img { max-height: 600px; width: auto; }
</style>"""

Outcome = tuple[list[Path], list[Path]]  # the files written, and those that were already there


def copy_course(folder: Path, solutions: bool = False) -> Outcome:
    """Copy the lessons and assignments without their outputs, the glossary and the data."""
    patterns = [LESSONS, "notebooks/assignments/*.ipynb", "notebooks/glossary.md"]
    patterns += ["data/example/*.csv", "data/paper/*.csv"]
    patterns += ["notebooks/solutions/*.md"] if solutions else []
    sources = (path for pattern in patterns for path in sorted(HOME.glob(pattern)))
    return _write_new({folder / path.relative_to(HOME): _clean(path) for path in sources})


def write_slides(folder: Path) -> Outcome:
    """Write a reveal.js page for each lesson, with its stored outputs."""
    return _write_new({folder / f"{p.stem}.html": slides(p) for p in sorted(HOME.glob(LESSONS))})


def slides(lesson: Path) -> str:
    """A heading starts a slide. A figure, or the text after a code cell, starts one below it."""
    import nbformat  # both are slow to import, and the lessons import this module
    from nbconvert import SlidesExporter
    from nbconvert.filters.markdown_mistune import InvalidNotebook

    notebook = nbformat.read(lesson, as_version=4)
    cells: list[nbformat.NotebookNode] = []
    for cell in notebook.cells:
        if cell.cell_type != "markdown":
            if any("image/png" in output.get("data", {}) for output in cell.get("outputs", [])):
                cell.metadata.slideshow = {"slide_type": "subslide"}
            cells.append(cell)
            continue
        text = re.sub(r"(\]\(\d\d_\w+)\.ipynb", r"\1.html", cell.source)
        for part in filter(str.strip, re.split(r"(?m)^(?=##+ )", text)):
            after_code = cells and cells[-1].cell_type == "code"
            kind = "slide" if part.startswith("#") else "subslide" if after_code else "-"
            cells.append(nbformat.v4.new_markdown_cell(part))
            cells[-1].attachments = cell.get("attachments", {})
            cells[-1].metadata.slideshow = {"slide_type": kind}
    notebook.cells, notebook.metadata.title = cells, lesson.stem.replace("_", " ")
    exporter = SlidesExporter(
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        reveal_width="1200",
        reveal_height="900",
    )
    try:
        page = exporter.from_notebook_node(notebook)[0]
    except InvalidNotebook as error:
        raise InputError(f"{lesson} has a {error}. Attach it again, or remove its link.") from None
    return page.replace("</head>", f"{SLIDE_STYLE}</head>", 1)


def _write_new(texts: dict[Path, str]) -> Outcome:
    """A file that exists is never touched."""
    new = {path: text for path, text in texts.items() if not os.path.lexists(path)}
    write_files(new, overwrite=False)
    return list(new), [path for path in texts if path not in new]


def _clean(path: Path) -> str:
    if path.suffix != ".ipynb":
        return path.read_bytes().decode()
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
