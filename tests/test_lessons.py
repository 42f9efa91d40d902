"""The stored notebooks are fit to read, and nbval notices when the library changes under them."""

import ast
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager
from nbclient import NotebookClient

from tools import refresh_diagrams

ROOT = Path(__file__).parents[1]
LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.name[:2])


def cells(path, kind):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == kind]


@each_lesson
def test_a_lesson_is_stored_ready_to_read(path):
    code = cells(path, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert path.stat().st_size < 1_100_000
    assert "widgets" not in nbformat.read(path, as_version=4).metadata
    assert any("nbval-check-output" in cell.metadata.get("tags", []) for cell in code)
    for output in (output for cell in code for output in cell.outputs):
        data = output.get("data", {})
        assert output.output_type != "error"
        assert output.get("name") != "stderr"
        assert not any("widget" in kind for kind in data)
        if any("plotly" in kind for kind in data) or "slider panel" in data.get("text/plain", ""):
            assert "image/png" in data
        text = json.dumps([output.get("text"), data.get("text/plain"), data.get("text/html")])
        assert not re.search(r"(?<![\w.])/(home|Users|tmp|root|work|var)/", text)


@each_lesson
def test_a_lessons_claims_are_tested_out_of_the_students_sight(path):
    assert "assert " in (ROOT / "tests" / "claims" / f"{path.stem}.py").read_text("utf-8")
    for cell in cells(path, "code"):
        tree = ast.parse(TransformerManager().transform_cell(cell.source))
        assert not any(isinstance(node, ast.Assert) for node in ast.walk(tree))
        assert not cell.metadata.get("jupyter", {}).get("source_hidden")


@each_lesson
def test_a_lesson_needs_no_file_beside_it(path):
    assert not any("../data" in cell.source for cell in cells(path, "code"))
    for cell in cells(path, "markdown"):
        for picture in re.findall(r"!\[[^]]*\]\((.*?)\)", cell.source):
            attached = cell.attachments[picture.removeprefix("attachment:")]
            assert "image/png" in attached  # JupyterLab does not show an attached SVG


def test_each_diagram_has_a_source_and_each_source_a_lesson():
    text = "".join(cell.source for path in LESSONS for cell in cells(path, "markdown"))
    shown = refresh_diagrams.names(text)
    assert set(shown) == {path.stem for path in refresh_diagrams.SOURCES.glob("[!_]*")}
    for name in shown:
        assert ElementTree.fromstring(refresh_diagrams.svg(name)).findall(".//{*}text")


def run_alone(sources, folder):
    """What each source prints in a new kernel, with no name left from the one before."""
    forget = "for _name in get_ipython().run_line_magic('who_ls', ''): del globals()[_name]"
    code = [nbformat.v4.new_code_cell(f"{forget}\n{source}") for source in sources]
    notebook = nbformat.v4.new_notebook(cells=code)
    NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": folder}}).execute()
    said = ([out.get("text", out.get("ename", "")) for out in cell.outputs] for cell in code)
    return ["".join(parts) for parts in said]


@each_lesson
def test_a_lesson_opens_by_saying_what_to_run(path):
    assert "Run All" in cells(path, "markdown")[0].source


def test_after_a_restart_each_cell_about_exercises_says_what_to_run(tmp_path):
    code = [cell.source for path in LESSONS for cell in cells(path, "code")]
    stubs = [source for source in code if "ex.check(" in source]
    others = [source for source in code if re.search(r"\bex\.(?!check)", source)]
    stub, follow_up = (next(s for s in each if '"1.1"' in s) for each in (stubs, others))
    story = [
        (stub.replace("...", "np.sum(counts)"), "NameError.*Run All Above"),
        (follow_up, "^This cell waits for exercise 1.1"),
        (next(s for s in others if "tally(1)" in s), "✗ 1.1.*1.2, 1.3, 1.4. Choose Run"),
        (stub.replace("...", "sum(sorted(counts)[-k:]) / sum(counts)"), "Right!"),
        (follow_up, "^NameError.*Run All Above"),
        ("1 / 0", "^ZeroDivisionError$"),
    ]
    story[:0] = [(source, r"\A(Not checked[^\n]*Run All Cells.\n)+\Z") for source in others]
    story += [(source, r"\A○[^\n]*\n\Z") for source in stubs]
    sources, patterns = zip(*story, strict=True)
    for source, pattern, said in zip(sources, patterns, run_alone(sources, tmp_path), strict=True):
        assert re.search(pattern, said, re.S), source


@each_lesson
def test_a_lessons_links_lead_somewhere(path):
    for cell in cells(path, "markdown"):
        for target in re.findall(r"\]\((?!https?:|attachment:|#)([\w./-]+\.\w+)[#)]", cell.source):
            assert (path.parent / target).exists()


def test_each_lesson_links_to_the_next():
    for lesson, following in zip(LESSONS, [*LESSONS[1:], LESSONS[0]], strict=True):
        assert f"({following.name})" in nbformat.read(lesson, as_version=4).cells[-1].source


def test_nbval_and_the_claims_fail_when_a_metric_is_broken(tmp_path):
    """One stored cell of lesson 3, and a claim about it, under the project's own configuration."""
    cell = next(cell for cell in cells(LESSONS[3], "code") if "hl.metrics.epc(" in cell.source)
    cell.source, cell.outputs[0].text = cell.source.splitlines()[0], "the three films: 0.71\n"
    breaking = nbformat.v4.new_code_cell("import hybridlib as hl; hl.metrics.DISCOUNT = 1.0")
    nbformat.write(nbformat.v4.new_notebook(cells=[breaking, cell]), tmp_path / "lesson.ipynb")
    (tmp_path / "tests" / "claims").mkdir(parents=True)
    (tmp_path / "tests/claims/lesson.py").write_text("assert hl.metrics.epc([0, 1]) > 0.5")
    for name in "conftest.py", "pyproject.toml":
        shutil.copy(ROOT / name, tmp_path)
    command = [sys.executable, "-m", "pytest", "-n0", "-rf", "lesson.ipynb"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "Cell outputs differ" in said and "2 failed, 2 passed" in said
    assert re.search(r"FAILED \S+::Claims", said) and "AssertionError" in said
