"""Build the archive that Gradescope takes as an assignment's autograder."""

import argparse
import json
import shutil
import subprocess
import tempfile
from contextlib import chdir
from importlib.util import find_spec
from pathlib import Path

from assignments.master import HERE, Master, masters
from hybridlib.errors import InputError
from hybridlib.output import require_writable

# Students see the public tests' results at once, and the rest when the marks are published.
CONFIG = {"show_hidden": True}


def build_archive(master: Master, wheel: Path, out: Path) -> None:
    """otter's archive, with the test files that `assignments.mark` uses and hybridlib's wheel."""
    from otter.generate import main as generate

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "tests").mkdir()
        for question, source in master.test_files(master.seconds).items():
            (folder / "tests" / f"{question}.py").write_text(source, encoding="utf-8")
        shutil.copy(wheel, folder)
        (folder / "requirements.txt").write_text(f"/autograder/source/files/{wheel.name}\n")
        (folder / "otter_config.json").write_text(json.dumps(CONFIG))
        with chdir(folder):
            generate(files=[wheel.name])
        out.parent.mkdir(parents=True, exist_ok=True)
        with out.open("xb") as file:
            file.write((folder / "autograder.zip").read_bytes())


def main(arguments: list[str] | None = None) -> None:
    known = masters()
    parser = argparse.ArgumentParser(prog="python -m assignments.gradescope", description=__doc__)
    parser.add_argument("assignment", choices=known)
    parser.add_argument("--out", type=Path, help="default: dist/autograder-N.zip")
    options = parser.parse_args(arguments)
    out = options.out or Path("dist", f"autograder-{options.assignment}.zip")
    try:
        if not (find_spec("otter") and shutil.which("uv")):
            raise InputError("This needs otter-grader and uv: start with uv run --extra marking.")
        if out.exists():
            raise InputError(f"{out} exists: delete it, or choose another --out.")
        require_writable(out)
    except InputError as error:
        parser.exit(2, f"{error}\n")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["uv", "build", "-q", "--wheel", "-o", folder, HERE.parent], check=True)
        build_archive(known[options.assignment], next(Path(folder).glob("*.whl")), out)
    print(f"Wrote {out}. It holds the solutions, so keep it from students.")


if __name__ == "__main__":
    main()
