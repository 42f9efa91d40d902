"""Usage: handout.py WHEEL FOLDER. The hand-out is whole, and the wheel gives nothing away."""

import json
import re
import sys
import zipfile
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
# How otter-grader marks solutions and hidden tests, in a master notebook and in its test files.
SECRET = re.compile(rb"# (BEGIN SOLUTION|SOLUTION|HIDDEN)|hidden\W{0,4}[:=] ?[Tt]rue")
wheel, handout = map(Path, sys.argv[1:])


def notebooks(folder):
    return [path for path in folder.rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts]


handed = notebooks(handout)
missing = {p.name for p in notebooks(CHECKOUT / "notebooks")} - {p.name for p in handed}
assert handed and not missing, f"The hand-out lacks {missing}."
masters = [
    p for p in notebooks(CHECKOUT / "assignments") if b"# ASSIGNMENT CONFIG" in p.read_bytes()
]
assignments = [p for p in handed if "otter" in json.loads(p.read_bytes())["metadata"]]
assert len(assignments) >= len(masters), f"The hand-out has {assignments} for {masters}."
assert not list(handout.rglob("solutions")), "The hand-out has solutions."

with zipfile.ZipFile(wheel) as archive:
    for name in archive.namelist():
        assert not name.endswith(".zip"), f"{name} may be an autograder."
        assert name.startswith(("hybridlib/", "hybridlib-")), f"{name} is outside the package."
        if "/handout/" in name or name.endswith(".ipynb"):
            assert not SECRET.search(archive.read(name)), f"{name} has a solution or a hidden test."
print(f"The hand-out has {len(handed)} notebooks, of which {len(assignments)} are assignments.")
