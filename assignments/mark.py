"""Mark a folder of submissions into a CSV file. This runs the students' code as you."""

import argparse
import json
import os
import signal
import textwrap
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from threading import Event

import pandas as pd
import psutil
from tqdm import tqdm

from assignments.master import SKIPPED, Master, masters, tags
from hybridlib.errors import InputError
from hybridlib.output import require_writable, to_csv, write_files

NOT_MARKED = "# Not marked"  # students may begin their own cells with this too


def submissions(folder: Path) -> list[Path]:
    """Every file in the folder and below it, but for hidden ones such as Jupyter's checkpoints."""
    found = [
        path
        for path in sorted(folder.rglob("*"))
        if not path.is_dir()
        and not any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
    ]
    if not found:
        raise InputError(f"There are no files in {folder}: name the folder of submissions.")
    return found


def cells_to_run(path: Path, number: str) -> dict[int, str]:
    """The code that marking runs, by each cell's place in the notebook."""
    try:
        notebook = json.loads(path.read_bytes())
        written_for = notebook.get("metadata", {}).get("assignment", number)
        cells = {
            place: "".join(cell["source"])
            for place, cell in enumerate(notebook["cells"], start=1)
            if cell["cell_type"] == "code" and SKIPPED not in tags(cell)
        }
        cells = {place: code for place, code in cells.items() if not code.startswith(NOT_MARKED)}
    except OSError as error:
        raise InputError(f"It cannot be read ({error.strerror}).") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError("It is not a notebook.") from None
    if written_for != number:
        raise InputError(f"It is the notebook of assignment {written_for}.")
    if not cells:
        raise InputError("It has no code to mark.")
    return cells


def mark(master: Master, folder: Path, seconds: float, jobs: int) -> pd.DataFrame:
    """A row for each file: its total, its marks for each function, and the reasons."""
    from assignments.running import Outcome, run  # it needs otter, which `main` asks for first

    paths, tests, cancelled = submissions(folder), master.test_files(seconds), Event()
    possible = master.marks

    # This also compiles the library's kernel, which no student's time limit should pay for.
    trial = run(cells_to_run(master.path, master.number), master.test_files(300), 300, cancelled)
    if trial.marks != possible:
        raise InputError(
            f"The master's own solution loses marks here, so repair it or the installation: "
            f"{' '.join(trial.reasons)}"
        )

    def row(path: Path) -> dict[str, object]:
        try:
            outcome = run(cells_to_run(path, master.number), tests, seconds, cancelled)
        except InputError as error:
            outcome = Outcome(reasons=[str(error)])
        marks = {name: float(outcome.marks.get(name, 0)) for name in possible}
        return {
            "file": path.relative_to(folder).as_posix(),
            "total": sum(marks.values()),
            "out of": sum(possible.values()),
            **marks,
            "reasons": " | ".join(textwrap.shorten(each, 250) for each in outcome.reasons),
        }

    with ThreadPoolExecutor(jobs) as pool:
        try:
            return pd.DataFrame(tqdm(pool.map(row, paths), "Marking", len(paths), disable=None))
        finally:
            cancelled.set()
            pool.shutdown(cancel_futures=True)


def main(arguments: list[str] | None = None) -> None:
    known = masters()
    parser = argparse.ArgumentParser(prog="python -m assignments.mark", description=__doc__)
    add = parser.add_argument
    add("assignment", choices=known)
    add("folder", type=Path, help="the submissions, in subfolders or not")
    add("--out", type=Path, default=Path("marks.csv"), help="default: marks.csv")
    add("--overwrite", action="store_true", help="replace that file if it exists")
    add("--seconds", type=float, help="for one cell or test (default: as the assignment says)")
    add("--jobs", type=int, default=psutil.cpu_count(False) or 1, help="default: one for each core")
    options = parser.parse_args(arguments)
    master, out = known[options.assignment], options.out
    seconds = master.seconds if options.seconds is None else options.seconds
    try:
        if os.name != "posix":
            raise InputError("Marking needs Linux or macOS: on Windows, run it in WSL.")
        if not find_spec("otter"):
            raise InputError("Marking needs otter-grader: start with uv run --extra marking.")
        if not 0 < seconds <= 86_400 or options.jobs < 1:
            raise InputError("--jobs must be at least 1, and --seconds from above 0 to 86400.")
        if out.suffix.lower() != ".csv":
            raise InputError(f"--out must name a .csv file, not {out}.")
        if out.exists() and not options.overwrite:
            raise InputError(f"{out} exists: choose another --out, or pass --overwrite.")
        require_writable(out)
        table = mark(master, options.folder, seconds, options.jobs)
        write_files({out: to_csv(table)}, overwrite=options.overwrite)
    except InputError as error:
        parser.exit(2, f"{error}\n")
    except KeyboardInterrupt:
        parser.exit(130, "Interrupted: nothing was written.\n")
    zeros = (table["total"] == 0).sum()
    print(f"Wrote {out}. Files: {len(table)}; with no marks: {zeros}. Read the reasons for those.")


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that submissions are ended
    main()
