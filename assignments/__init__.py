"""The marked assignments, for lecturers. None of this is in the wheel: see docs/assignments.md."""
