"""How long a class of 80 takes to mark: `python -m benchmarks.marking [ASSIGNMENT ...]`.

It needs the extra `marking`. The whole command is timed, with its default limits. Five files are
untouched, hang, crash or are not notebooks. A third of the others are half solved.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from assignments.examples import write_submission
from assignments.master import Master, masters
from benchmarks.report import hardware, show, timed


def write_class(master: Master, folder: Path, size: int) -> None:
    names, half = list(master.marks), (size - 5) // 3
    endless = f"def {names[-1]}(*arguments):\n    while True:\n        pass"
    for kind, files, solved, more in [
        ("right", size - 5 - half, names, []),
        ("half", half, names[: len(names) // 2], []),
        ("untouched", 2, [], []),
        ("hanging", 1, names, [endless]),
        ("crashing", 1, names, ["import os\nos._exit(1)"]),
    ]:
        for n in range(files):
            write_submission(folder / f"{kind}-{n}.ipynb", master, solved, *more)
    (folder / "text.ipynb").write_text("This is not a notebook.")


def main() -> None:
    known, seconds, rows = masters(), {}, {}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assignments", nargs="*", default=list(known), help="default: all")
    parser.add_argument("--size", type=int, default=80, help="of the class (default: 80)")
    options = parser.parse_args()
    if options.size < 5 or not set(options.assignments) <= set(known):
        parser.error(f"use a --size of 5 or more, and assignments from {' '.join(known)}")
    for number in options.assignments:
        with tempfile.TemporaryDirectory() as name:
            folder, out = Path(name, "class"), Path(name, "marks.csv")
            write_class(known[number], folder, options.size)
            with timed(seconds, number):
                command = [sys.executable, "-m", "assignments.mark", number, folder, "--out", out]
                subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            table = pd.read_csv(out)
        full = table["total"] == table["out of"]
        assert full.equals(table["file"].str.startswith("right")), table
        assert full.equals(table["reasons"].isna()), table
        rows[number] = {"files": len(table), "full marks": full.sum(), "seconds": seconds[number]}
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("assignment")
    show(f"Marking a class, on {hardware()}", table, digits=0)


if __name__ == "__main__":
    main()
