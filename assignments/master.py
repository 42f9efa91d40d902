"""Reads a master notebook, and derives the students' copy and otter's test files from it.

docs/assignments.md describes the tags and headings of a master.
"""

import re
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import nbformat

HERE = Path(__file__).parent
HANDOUT = HERE.parent / "notebooks" / "assignments"
PUBLIC_SHARE = 0.25
SKIPPED = "otter_ignore"  # otter's tag for cells that marking does not run

_HEADING = re.compile(r"^#+ .*`(\w+)` \((\d+) marks\)$", re.MULTILINE)
_CODE_SOLUTION = re.compile(r"# BEGIN SOLUTION\n.*?# END SOLUTION", re.DOTALL)
_TEXT_SOLUTION = re.compile(r"<!-- BEGIN SOLUTION -->.*?<!-- END SOLUTION -->", re.DOTALL)

# A test file is complete in itself, so nothing that it uses comes from the submission.
_TEST_FILE = """\
from functools import cache
from types import SimpleNamespace

import pandas as pd
from otter.test_files import test_case
from scipy import stats

import hybridlib as hl

{definitions}

OK_FORMAT = False
name = {name!r}
solution = SimpleNamespace(**globals())
too_slow = []


def run(test, env, *more):
    try:
        with time_limit({seconds}):
            problem = too_slow[0] if too_slow else fault(test, env, *more)
    except TooSlow as error:
        too_slow.append(problem := str(error))
    assert not problem, problem


@test_case(name="public", points={public})
def public_case(env):
    run(test_{name}, env)


@test_case(name="hidden", points={hidden}, hidden=True)
def hidden_case(env):
    run(hidden_{name}, env, solution)
"""


@dataclass(frozen=True)
class Master:
    """One assignment, with its solutions and its hidden tests."""

    path: Path
    notebook: nbformat.NotebookNode

    @property
    def number(self) -> str:
        return self.notebook.metadata["assignment"]

    @property
    def marks(self) -> dict[str, int]:
        """Each marked function, and what its heading says that it is worth."""
        text = "\n".join(c.source for c in self.notebook.cells if c.cell_type == "markdown")
        return {name: int(marks) for name, marks in _HEADING.findall(text)}

    @property
    def seconds(self) -> float:
        """How long one cell or one test may take."""
        return self.notebook.metadata["seconds"]

    def students_copy(self) -> str:
        """The text of the notebook that is handed out."""
        notebook = deepcopy(self.notebook)
        notebook.cells = [cell for cell in notebook.cells if "hidden" not in tags(cell)]
        for cell in notebook.cells:
            if included := cell.metadata.pop("include", None):
                cell.source = _read(included).strip()
            cell.source = _CODE_SOLUTION.sub("...  # your code here", cell.source)
            cell.source = _TEXT_SOLUTION.sub("*Write your answer here.*", cell.source)
            if re.search("(BEGIN|END) SOLUTION", cell.source, re.IGNORECASE):
                raise ValueError(f"A solution in {self.path.name} lacks its BEGIN or its END.")
            if cell.cell_type == "code":
                cell.update(outputs=[], execution_count=None)
        notebook.metadata = {key: notebook.metadata[key] for key in ("kernelspec", "assignment")}
        return nbformat.writes(notebook) + "\n"

    def test_files(self, seconds: float) -> dict[str, str]:
        """The source of an otter test file for each marked function."""
        cells = [c for c in self.notebook.cells if tags(c) & {"answer", "public", "hidden"}]
        sources = [_read("limits.py"), _read("checking.py")]
        sources += [cell.source for cell in cells if cell.cell_type == "code"]
        definitions = re.sub(r"^check\(.*\)$", "", "\n\n".join(sources), flags=re.MULTILINE)
        return {
            name: _TEST_FILE.format(
                definitions=definitions,
                name=name,
                seconds=seconds,
                public=marks * PUBLIC_SHARE,
                hidden=marks * (1 - PUBLIC_SHARE),
            )
            for name, marks in self.marks.items()
        }


def masters() -> dict[str, Master]:
    """Every assignment, by its number."""
    found = [Master(path, nbformat.read(path, 4)) for path in sorted(HERE.glob("masters/*.ipynb"))]
    return {each.number: each for each in found}


def tags(cell: nbformat.NotebookNode) -> set[str]:
    return set(cell.get("metadata", {}).get("tags", []))


def _read(name: str) -> str:
    return (HERE / name).read_text(encoding="utf-8")
