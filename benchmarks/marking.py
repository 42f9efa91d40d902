"""How long a class of 80 takes to mark: `python -m benchmarks.marking [ASSIGNMENT ...]`.

It needs the extra `marking`. The whole command is timed, with its default limits.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from assignments.examples import write_submission
from assignments.master import masters
from benchmarks.report import hardware, show, timed

CLASS = {"right": 50, "half": 25, "untouched": 2, "hanging": 1, "crashing": 1, "text": 1}


def write_class(master, folder):
    names = list(master.marks)
    kinds = {
        "right": [names],
        "half": [names[: len(names) // 2]],
        "untouched": [[]],
        "hanging": [names, f"def {names[-1]}(*arguments):\n    while True:\n        pass"],
        "crashing": [names, "import os\nos._exit(1)"],
    }
    for kind, given in kinds.items():
        for n in range(CLASS[kind]):
            write_submission(folder / f"{kind}-{n}.ipynb", master, *given)
    (folder / "text-0.ipynb").write_text("This is not a notebook.")


def main():
    known, seconds, rows = masters(), {}, {}
    for number in sys.argv[1:] or known:
        with tempfile.TemporaryDirectory() as name:
            folder, out = Path(name, "class"), Path(name, "marks.csv")
            write_class(known[number], folder)
            with timed(seconds, number):
                command = [sys.executable, "-m", "assignments.mark", number, folder, "--out", out]
                subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            table = pd.read_csv(out)
        full = (table["total"] == table["out of"]).sum()
        assert full == CLASS["right"] and table["reasons"].notna().sum() == len(table) - full
        rows[number] = {"files": len(table), "full marks": str(full), "seconds": seconds[number]}
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("assignment")
    show(f"Marking a class, on {hardware()}", table, digits=0)


if __name__ == "__main__":
    main()
