"""Usage: handout.py WHEEL FOLDER. The hand-out is whole, and the wheel gives nothing away."""

import re
import sys
import zipfile
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
# How a master marks its solutions and names its hidden tests, and how otter's test files do.
SECRET = re.compile(rb"BEGIN SOLUTION|def hidden_|hidden=True")
wheel, handout = map(Path, sys.argv[1:])


def notebooks(folder):
    return [path for path in folder.rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts]


handed, masters = notebooks(handout), notebooks(CHECKOUT / "assignments" / "masters")
assert masters and all(SECRET.search(path.read_bytes()) for path in masters), "SECRET is stale."
missing = {p.name for p in notebooks(CHECKOUT / "notebooks") + masters} - {p.name for p in handed}
assert not missing, f"The hand-out lacks {missing}."
assert not list(handout.rglob("solutions")), "The hand-out has solutions."

with zipfile.ZipFile(wheel) as archive:
    for name in archive.namelist():
        assert not name.endswith(".zip"), f"{name} may be an autograder."
        assert name.startswith(("hybridlib/", "hybridlib-")), f"{name} is outside the package."
        if "/handout/" in name or name.endswith(".ipynb"):
            assert not SECRET.search(archive.read(name)), f"{name} has a solution or a hidden test."
print(f"The hand-out has {len(handed)} notebooks, of which {len(masters)} are assignments.")
