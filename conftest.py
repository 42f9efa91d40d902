"""How nbval runs the lessons: once each, followed by their solutions and their claims."""

import os
import re
from collections import defaultdict
from pathlib import Path

import nbformat
import pytest
from nbval.plugin import IPyNbCell, IPyNbFile

from hybridlib.exercises import worked_solutions

os.environ["TQDM_DISABLE"] = "1"  # a bar appears only on a slow machine, and nbval would compare it
CLAIMS = Path(__file__).parent / "tests" / "claims"


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """Add cells to each lesson, so that they run in its kernel."""
    report = yield
    if isinstance(collector, IPyNbFile) and report.passed:
        for name, source in extra_cells(collector.path, collector.nb):
            cell, number = nbformat.v4.new_code_cell(source), len(report.result)
            item = IPyNbCell.from_parent(
                collector, name=name, cell_num=number, cell=cell, options=defaultdict(bool)
            )
            report.result.append(item)
    return report


def extra_cells(path, notebook):
    """The lesson's solutions, and again the cells that use a right answer. Then its claims."""
    solutions, solved = worked_solutions(path.parent / "solutions"), []
    for source in (cell.source for cell in notebook.cells if cell.cell_type == "code"):
        if check := re.search(r'^ex\.check\("(.*?)".*', source, re.M):
            code = re.search(r"```python\n(.*?)```", solutions[check[1]], re.S)[1]
            solved += [code, check[0], f"assert ex.passed({check[1]!r})", source[check.end() :]]
        elif "ex.passed(" in source:
            solved.append(source)
    yield "Solved", "\n".join(solved)
    if (claims := CLAIMS / f"{path.stem}.py").exists():
        yield "Claims", claims.read_text("utf-8")
