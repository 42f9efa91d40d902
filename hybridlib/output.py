"""Writing files so that a failure loses nothing, and so that text stays text."""

import os
import secrets
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from hybridlib.errors import InputError


def write_files(texts: Mapping[Path, str]) -> None:
    """Write each text beside its path, and move them into place only once all are on disk."""
    drafts = {path: path.with_name(f".{path.name}.{secrets.token_hex(4)}") for path in texts}
    try:
        for path, draft in drafts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("x", encoding="utf-8", newline="") as file:
                file.write(texts[path])
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path} ({error.strerror}): choose another place.") from None
    finally:
        for draft in filter(Path.exists, drafts.values()):
            draft.unlink()


def to_csv(table: pd.DataFrame) -> str:
    """CSV in which an apostrophe keeps a spreadsheet from running text as a formula."""

    def as_text(cell: object) -> object:
        formula = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
        return f"'{cell}" if formula else cell

    return table.map(as_text).rename(columns=as_text).to_csv(index=False, lineterminator="\n")


def require_writable(folder: Path) -> None:
    """Refuse a folder that could not be made or written to."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"Cannot write to {folder}: choose a folder that you may write to.")
