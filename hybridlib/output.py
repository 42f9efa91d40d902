"""Writing files so that a failure loses nothing, and so that text stays text."""

import os
import secrets
import stat
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

import pandas as pd

from hybridlib.errors import InputError


def write_files(texts: Mapping[Path, str], *, overwrite: bool = True) -> None:
    """Write all of these files or none. A link stays a link, and a file keeps its permissions."""
    drafts = []
    try:
        with ExitStack() as tidy, ExitStack() as undo:
            for path, text in texts.items():
                require_writable(path)
                target = Path(os.path.realpath(path))
                target.parent.mkdir(parents=True, exist_ok=True)
                draft = target.with_name(f".hybridlib-{secrets.token_hex(8)}")
                tidy.callback(draft.unlink, missing_ok=True)
                _write(draft, text, like=target)
                drafts.append((path, draft, target))
            for path, draft, target in drafts:  # noqa: B007 (the error names the path)
                if not (overwrite and target.exists()):
                    target.touch(exist_ok=overwrite)  # of two writers, only one gets the name
                    undo.callback(target.unlink)
                elif len(drafts) > 1:
                    earlier = target.rename(draft.with_suffix(".old"))
                    undo.callback(earlier.replace, target)
                draft.replace(target)
            undo.pop_all()
            for _, draft, _ in drafts:
                tidy.callback(draft.with_suffix(".old").unlink, missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path} ({error.strerror}): choose another place.") from None


def _write(draft: Path, text: str, like: Path) -> None:
    old = like.stat() if like.exists() else None
    draft.touch(0o600 if old else 0o666, exist_ok=False)
    # A file name in another encoding reaches the text as characters that UTF-8 cannot hold.
    with draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    if old:
        for owner in (-1, old.st_gid), (old.st_uid, -1):
            with suppress(OSError, AttributeError):  # not ours to give, or Windows
                os.chown(draft, *owner)
        draft.chmod(stat.S_IMODE(old.st_mode))


def require_writable(path: Path) -> None:
    """Refuse a path where no file could be written, or that holds a folder or a read-only file."""
    target = Path(os.path.realpath(path))
    found = next(each for each in (target, *target.parents) if os.path.lexists(each))
    if found == target and not (found.is_file() and found.stat().st_mode & 0o222):
        raise InputError(f"{path} is read-only, or is not a file: choose another place.")
    folder = target.parent if found == target else found
    if not (folder.is_dir() and os.access(folder, os.W_OK) and os.access(found, os.W_OK)):
        raise InputError(f"Cannot write {path}: choose a folder that you may write to.")


def to_csv(table: pd.DataFrame) -> str:
    """CSV in which an apostrophe keeps a spreadsheet from running text as a formula."""

    def as_text(cell: object) -> object:
        formula = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
        return f"'{cell}" if formula else cell

    return table.map(as_text).rename(columns=as_text).to_csv(index=False, lineterminator="\n")
