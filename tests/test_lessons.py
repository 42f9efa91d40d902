"""The stored notebooks are fit to read, and nbval notices when the library changes under them."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parents[1]
LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.name[:2])
def test_a_lesson_is_stored_ready_to_read(path):
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert path.stat().st_size < 1_100_000
    assert "widgets" not in notebook.metadata
    assert any("nbval-check-output" in cell.metadata.get("tags", []) for cell in code)
    for output in (output for cell in code for output in cell.outputs):
        data = output.get("data", {})
        assert output.output_type != "error"
        assert output.get("name") != "stderr"
        assert not any("widget" in kind for kind in data)
        if any("plotly" in kind for kind in data) or "slider panel" in data.get("text/plain", ""):
            assert "image/png" in data


def test_each_lesson_links_to_the_next():
    for lesson, following in zip(LESSONS, [*LESSONS[1:], LESSONS[0]], strict=True):
        assert f"({following.name})" in nbformat.read(lesson, as_version=4).cells[-1].source


def test_nbval_fails_when_a_metric_is_broken(tmp_path):
    startup = tmp_path / "profile_default" / "startup"
    startup.mkdir(parents=True)
    (startup / "no_discount.py").write_text("import hybridlib.metrics as m; m.DISCOUNT = 1.0")
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-x", "-p", "no:cacheprovider", str(LESSONS[3])],
        env=os.environ | {"IPYTHONDIR": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 1
    assert "Cell outputs differ" in run.stdout
