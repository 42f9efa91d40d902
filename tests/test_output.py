import os
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pandas as pd
import pytest

from hybridlib.errors import InputError
from hybridlib.output import to_csv, write_files

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX links and permissions")


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.is_file()}


def test_formulas_stay_text():
    table = pd.DataFrame({"=name": ["=1+1", "@a", "plain"], "n": [-1, 2, 3]})
    assert to_csv(table) == "'=name,n\n'=1+1,-1\n'@a,2\nplain,3\n"


def test_files_are_replaced_and_nothing_else_is_left(tmp_path):
    long = "n" * 250
    (tmp_path / "a").write_text("old")
    write_files({tmp_path / "a": "new", tmp_path / long: "caf\udce9"})
    assert contents(tmp_path) == {"a": "new", long: "caf?"}


@posix
@pytest.mark.parametrize("exists", [True, False])
def test_a_link_stays_a_link(tmp_path, exists):
    if exists:
        (tmp_path / "real").write_text("old")
    (tmp_path / "link").symlink_to("real")
    write_files({tmp_path / "link": "new"})
    assert (tmp_path / "link").is_symlink()
    assert contents(tmp_path) == {"link": "new", "real": "new"}


@posix
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666])
def test_saving_keeps_permissions_and_owner(tmp_path, small_frontier, mode):
    path = tmp_path / "frontier.json"
    path.write_text("old")
    path.chmod(mode)
    owner = (12345, 54321) if os.geteuid() == 0 else (os.geteuid(), path.stat().st_gid)
    os.chown(path, *owner)
    small_frontier.save(path)
    assert path.read_text() == small_frontier.to_json()
    assert (stat.S_IMODE(path.stat().st_mode), path.stat().st_uid, path.stat().st_gid) == (
        mode,
        *owner,
    )


def test_a_new_file_gets_the_usual_permissions(tmp_path):
    (tmp_path / "usual").touch()
    write_files({tmp_path / "new": ""})
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "usual").stat().st_mode


@posix
@pytest.mark.parametrize(
    "make",
    [Path.mkdir, lambda p: os.mkfifo(p), lambda p: p.touch(0o444), lambda p: p.symlink_to(p)],
)
def test_only_a_writable_file_is_replaced(tmp_path, make):
    (tmp_path / "a").write_text("old")
    make(tmp_path / "b")
    before = (tmp_path / "b").lstat()
    with pytest.raises(InputError, match="another place"):
        write_files({tmp_path / "a": "new", tmp_path / "b": "new"})
    assert (tmp_path / "b").lstat()[:2] == before[:2]
    assert (tmp_path / "a").read_text() == "old" and len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("error", [PermissionError(13, "In use"), KeyboardInterrupt()])
@pytest.mark.parametrize("failing", range(5))
def test_a_failure_at_any_move_leaves_the_old_files(tmp_path, monkeypatch, failing, error):
    """Windows refuses to move a file that a spreadsheet has open."""
    old, moves = {"a": "old a", "c": "old c"}, iter(range(99))
    write_files({tmp_path / name: text for name, text in old.items()})

    def failing_once(move):
        def moved(*paths):
            if next(moves) == failing:
                raise error
            return move(*paths)

        return moved

    for name in "rename", "replace":
        monkeypatch.setattr(Path, name, failing_once(getattr(Path, name)))
    with pytest.raises((InputError, KeyboardInterrupt)):
        write_files({tmp_path / name: "new" for name in "abc"})
    assert contents(tmp_path) == old


def test_of_many_writers_exactly_one_gets_all_the_names(tmp_path):
    start = Barrier(8)

    def write(text):
        start.wait()
        write_files({tmp_path / name: text for name in "abcd"}, overwrite=False)
        return text

    with ThreadPoolExecutor(8) as pool:
        jobs = [pool.submit(write, str(k)) for k in range(8)]
    (winner,) = [job.result() for job in jobs if not job.exception()]
    assert contents(tmp_path) == dict.fromkeys("abcd", winner)
