"""The stored notebooks are fit to read, and nbval notices when the library changes under them."""

import ast
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager
from nbclient import NotebookClient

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


def run_alone(sources, folder):
    """What each source prints in a new kernel, with no name left from the one before."""
    code = [nbformat.v4.new_code_cell(f"%reset -f\n{source}") for source in sources]
    notebook = nbformat.v4.new_notebook(cells=code)
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    return ["".join(output.get("text", "") for output in cell.outputs) for cell in notebook.cells]


@each_lesson
def test_a_lesson_opens_by_saying_what_to_run(path):
    assert "Run All" in cells(path, "markdown")[0].source


def test_after_a_restart_exercises_and_tallies_run_alone_and_say_what_to_run(tmp_path):
    code = [cell.source for path in LESSONS for cell in cells(path, "code")]
    tallies = [source for source in code if "ex.tally(" in source]
    stubs = [source for source in code if "ex.check(" in source]
    attempt = next(s for s in stubs if '"1.1"' in s).replace("...", "np.sum(counts)")
    said = run_alone([*tallies, attempt, tallies[1], *stubs], tmp_path)
    n = len(LESSONS)
    assert all("Run All Cells" in text and " right" not in text for text in said[:n])
    assert "Run All Above" in said[n]
    assert "✗ 1.1" in said[n + 1] and "1.2, 1.3, 1.4. Choose Run" in said[n + 1]
    assert all("Not tried yet" in text for text in said[n + 2 :])


@each_lesson
def test_a_lessons_links_lead_somewhere(path):
    for cell in cells(path, "markdown"):
        for target in re.findall(r"\]\((?!https?:|attachment:|#)([\w./-]+\.\w+)[#)]", cell.source):
            assert (path.parent / target).exists()


def test_each_lesson_links_to_the_next():
    for lesson, following in zip(LESSONS, [*LESSONS[1:], LESSONS[0]], strict=True):
        assert f"({following.name})" in nbformat.read(lesson, as_version=4).cells[-1].source


def test_nbval_and_the_claims_fail_when_a_metric_is_broken(tmp_path):
    startup = tmp_path / "profile_default" / "startup"
    startup.mkdir(parents=True)
    (startup / "no_discount.py").write_text("import hybridlib.metrics as m; m.DISCOUNT = 1.0")
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-n0", "-rf", "-p", "no:cacheprovider", str(LESSONS[3])],
        env=os.environ | {"IPYTHONDIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert "Cell outputs differ" in run.stdout
    assert re.search(r"FAILED \S+::Claims", run.stdout)
