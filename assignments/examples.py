"""Invented submissions, for the tests and the benchmark."""

from collections.abc import Collection
from pathlib import Path

import nbformat

from assignments.master import Master, tags


def write_submission(path: Path, master: Master, solved: Collection[str], *more: str) -> None:
    """The students' copy with the solutions of these functions, and with more cells at its end."""
    notebook = nbformat.reads(master.students_copy(), 4)
    answers = {c.id: c.source for c in master.notebook.cells if "answer" in tags(c)}
    for cell in notebook.cells:
        if any(f"def {name}(" in answers.get(cell.id, "") for name in solved):
            cell.source = answers[cell.id]
    notebook.cells += [nbformat.v4.new_code_cell(source) for source in more]
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)
