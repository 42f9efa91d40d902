"""Hand out a clean copy of the notebooks."""

import json
from pathlib import Path

from hybridlib.errors import InputError

_PACKAGE = Path(__file__).parent
# The course's files are inside the package in a wheel, and beside it in a checkout.
HOME = _PACKAGE / "handout" if (_PACKAGE / "handout").is_dir() else _PACKAGE.parent
DATA = HOME / "data"  # holds example/ and paper/


def copy_course(folder: Path, solutions: bool = False) -> tuple[list[Path], list[Path]]:
    """Copy the lessons and their example files. Returns those copied and those already there."""
    patterns = ["notebooks/[0-9][0-9]_*.ipynb", "data/example/*.csv", "data/paper/*.csv"]
    patterns += ["notebooks/solutions/*.md"] if solutions else []
    copied: list[Path] = []
    kept: list[Path] = []
    for source in (path for pattern in patterns for path in sorted(HOME.glob(pattern))):
        target = folder / source.relative_to(HOME)
        content = _without_outputs(source) if source.suffix == ".ipynb" else source.read_bytes()
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            (copied if _create(target, content) else kept).append(target)
        except OSError as error:
            raise InputError(
                f"Cannot write {target} ({error.strerror}): choose another folder."
            ) from None
    return copied, kept


def _create(path: Path, content: bytes) -> bool:
    """Write a new file whole or not at all. A file that exists is never touched."""
    try:
        file = path.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()
        raise
    return True


def _without_outputs(path: Path) -> bytes:
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()
