"""Write the students' copies of the assignments, after a change to a master."""

import argparse

from assignments.master import HANDOUT, masters
from hybridlib.output import write_files


def main() -> None:
    argparse.ArgumentParser(prog="python -m assignments.build", description=__doc__).parse_args()
    copies = {HANDOUT / each.path.name: each.students_copy() for each in masters().values()}
    write_files(copies)
    print(*(f"Wrote {path}" for path in copies), sep="\n")


if __name__ == "__main__":
    main()
