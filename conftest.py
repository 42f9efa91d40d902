"""How nbval runs the lessons: once each, followed by the claims that their prose makes."""

import os
from collections import defaultdict
from pathlib import Path

import nbformat
import pytest
from nbval.plugin import IPyNbCell, IPyNbFile

from hybridlib.data import is_available

os.environ["TQDM_DISABLE"] = "1"  # a bar appears only on a slow machine, and nbval would compare it
CLAIMS = Path(__file__).parent / "tests" / "claims"


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """Give each lesson one more cell, which runs `tests/claims/NN_name.py` in its kernel."""
    report = yield
    if isinstance(collector, IPyNbFile):
        claims = CLAIMS / f"{collector.path.stem}.py"
        if report.passed and claims.exists():
            report.result.append(
                IPyNbCell.from_parent(
                    collector,
                    name="Claims",
                    cell_num=len(report.result),
                    cell=nbformat.v4.new_code_cell(claims.read_text("utf-8")),
                    options=defaultdict(bool),
                )
            )
    return report


def pytest_collection_modifyitems(items):
    if not (is_available("ml-1m") and is_available("lastfm-2k")):
        for item in items:
            if item.path.name.startswith("06_"):
                item.add_marker(pytest.mark.skip(reason="needs ml-1m and lastfm-2k on disk"))
