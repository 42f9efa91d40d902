import inspect
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import hybridlib as hl
from hybridlib import cli, runtime
from hybridlib.cli import OUTPUTS, main
from tests.invented import invented_tables

ROOT = Path(__file__).parents[1]
QUICK = ["--generations", "2", "--population", "12", "--constituents", "TopPop,EASE,IAKNN"]
RUN = ["run", "ratings.csv", "--items", "items.csv", "--out", "out", *QUICK]
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and file names")


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made = invented_tables()
    for name, table in zip(("ratings", "items", "users"), made, strict=True):
        table.to_csv(f"{name}.csv", index=False)
    return made


@pytest.fixture
def start():
    """Runs the command in a process of its own, after some lines of Python."""
    started = []

    def start(arguments, before="", **environment):
        code = f"import runpy, hybridlib as hl\n{before}\nrunpy.run_module('hybridlib')"
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        environment = os.environ | {"PYTHONPATH": str(ROOT)} | environment
        started.append(
            subprocess.Popen([sys.executable, "-c", code, *arguments], env=environment, **pipes)
        )
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


def pausing(function):
    """Python that makes a function say so, and wait for a line, the first time it is called."""
    return f"""
def paused(*args, original={function}):
    {function} = original
    print("paused")
    input()
    return original(*args)
{function} = paused"""


def wait_for_pause(process):
    assert any(b"paused" in line for line in process.stdout), process.stderr.read()


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def reopened(folder="out"):
    """The frontier of a whole set of results, whose files must belong together."""
    assert set(contents(folder)) == set(OUTPUTS)
    frontier = hl.load_frontier(
        Path(folder, "frontier.json"), hl.load("ratings.csv", items="items.csv")
    )
    pd.testing.assert_frame_equal(pd.read_csv(Path(folder, "frontier.csv")), frontier.table)
    return frontier


def test_run_writes_its_files(small_data, capsys):
    paper = ["--users", "users.csv", "--generations", "2", "--preset", "paper", "--seed", "3"]
    assert main([*RUN[:6], *paper]) == 0
    assert "PO-acc2" in capsys.readouterr().out
    results = pd.read_csv("out/results.csv")
    at = [f"{metric}@{n}" for metric in ("recall", "precision") for n in (1, 5, 10, 20)]
    assert list(results) == ["method", "split", *at, "epc@20", "eild@20", "ndcg@10", "coverage@10"]
    methods = "PureSVD50 PureSVD150 TopPop WRMF WIKNN WUKNN UAKNN IAKNN STREAM BordaCount"
    methods += " EqualWeights Chance PO-mean PO-acc PO-acc2 PO-nov PO-div"
    assert results["method"].tolist() == methods.split() * 2
    assert set(results["split"]) == {"validation", "test"}
    expected = hl.Study(small_data, 3, "paper", quiet=True).evolve(2)
    assert hl.load_frontier("out/frontier.json", small_data).study.seed == 3
    pd.testing.assert_frame_equal(pd.read_csv("out/frontier.csv"), expected.table)
    assert "PO-acc2" in Path("out/report.html").read_text("utf-8")


def test_settings_reach_the_study():
    flags = "--holdout time --max-users 90 --candidates all --min-raters 2 --cutoff 5 --probe 0.15"
    assert (
        main([*RUN, *flags.split(), "--objectives", "accuracy, calibration,min:price,coverage"])
        == 0
    )
    frontier = reopened()
    wanted = {"holdout": "time", "max_users": 90, "candidates": "all", "min_raters": 2}
    assert (wanted | {"cutoff": 5, "probe": 0.15}).items() <= vars(frontier.study.settings).items()
    names = "accuracy", "calibration", "price", "coverage"
    figures = [f"{split}_{name}" for split in ("validation", "test") for name in names]
    assert list(frontier.table)[-8:] == figures


def test_two_files_hold_the_pairs_out(tables, capsys):
    ratings = tables[0]
    held_out = ratings[::7], ratings[1::7]
    held_out[0].to_csv("2019.csv", index=False)
    held_out[1][["user", "item"]].to_csv("2020.tsv", sep="\t", index=False)
    assert main([*RUN, "--holdout", "2019.csv,2020.tsv"]) == 0
    study = hl.Study(hl.load(ratings, items=tables[1]), holdout=held_out, constituents=["EASE"])
    written = pd.read_csv("out/results.csv", index_col=["method", "split"])["recall@10"]
    for split in "validation", "test":
        assert written["EASE", split] == pytest.approx(
            study.compare(split=split)["recall@10"]["EASE"]
        )

    Path("2019.csv").write_text("user,item\n1,1001\n2,1002\n7,9999\n")
    assert main([*RUN, "--holdout", "2020.tsv,2019.csv", "--overwrite"]) == 1
    assert re.search(r"\(\d, \d{4}\) of the test pairs", capsys.readouterr().err)


def test_every_argument_of_load_has_a_flag(monkeypatch):
    names, received = list(inspect.signature(hl.load).parameters)[1:], {}

    def load(source, **arguments):
        received.update(arguments)
        raise hl.InputError("Enough.")

    monkeypatch.setattr(hl, "load", load)
    assert main([*RUN, *(f"--{name.replace('_', '-')}=my {name}" for name in names)]) == 1
    assert received == {name: f"my {name}" for name in names}


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--holdout latest", "--holdout must be random, time"),
        ("--holdout a.csv,b.csv", "a.csv"),
        ("--holdout 2002-01-01,2001-01-01", "earlier one first"),
        ("--objectives accuracy", "two to five"),
        ("--objectives accuracy,joy", "joy"),
        ("--max-users few", "--max-users must be"),
        ("--cutoff 11", "--cutoff must be"),
        ("--population 1", "--population must be"),
        ("--seed -1", "--seed must be"),
        ("--out ratings.csv/out", "Cannot write"),
    ],
)
def test_bad_options_are_refused_before_any_training(flags, said, monkeypatch, capsys):
    monkeypatch.setattr("hybridlib.fitting.fit", None)
    assert main([*RUN, *flags.split()]) == 1
    error = capsys.readouterr().err
    assert said in error and error.count("\n") == 1
    assert not Path("out").exists()


@pytest.mark.parametrize(
    "text", ["", "user,item,rating\n1,2,5\n", "user,item,rating\n1,2,5\n1,3,good\n"]
)
def test_bad_input_gets_one_line(capsys, text):
    Path("ratings.csv").write_text(text)
    assert main(["run", "ratings.csv", "--out", "out"]) == 1
    assert capsys.readouterr().err.count("\n") == 1
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("change", "flags", "advised"),
    [
        (lambda t: t.rename(columns={"rating": "my mark"}), "", "--value"),
        (lambda t: t.drop(columns="timestamp"), "--holdout time", "--holdout"),
        (lambda t: t, "--holdout 1990-01-01,1991-01-01", "--holdout"),
        (lambda t: t, "--probe 0.001", "--probe"),
        (lambda t: t.assign(rating=t["rating"].mask(t.index % 50 == 0, -99)), "", "--missing"),
    ],
)
def test_advice_works_as_it_is_typed(tables, capsys, change, flags, advised):
    change(tables[0]).to_csv("ratings.csv", index=False)
    assert main([*RUN, *flags.split()]) == 1
    advice = re.search(rf"""{advised}[ =]("[^"]+"|[\d.]*\d)""", capsys.readouterr().err)
    assert main([*RUN, *flags.split(), *shlex.split(advice[0])]) == 0


@pytest.mark.parametrize(
    ("python", "shell"),
    [
        ('pass sep=";" or decimal=",".', 'pass --sep ";" or --decimal ",".'),
        ("name it with items_id=, or users=.", "name it with --items-id, or --users."),
        ("pass min_raters=0.", "pass --min-raters 0."),
        ("pass probe=0.25.", "pass --probe 0.25."),
        ("pass probe=-1.", "pass --probe=-1."),
        ("pass genres=[-1, 99].", 'pass --genres="-1,99".'),
        ('pass genres=["a", "b"].', 'pass --genres "a,b".'),
        ('pass value="$spent".', "pass --value '$spent'."),
        ('pass value="a user=1".', 'pass --value "a user=1".'),
    ],
)
def test_arguments_become_flags(python, shell):
    assert cli._with_flags(python) == shell


def test_a_lack_of_memory_names_flags(monkeypatch, capsys):
    monkeypatch.setattr(
        "hybridlib.fitting.require_memory", lambda _, fix: runtime.require_memory(1e18, fix)
    )
    assert main(RUN) == 1
    assert "--max-users" in capsys.readouterr().err


def test_run_does_not_overwrite_unasked(capsys):
    Path("out").mkdir()
    Path("out/frontier.csv").write_text("mine")
    assert main(RUN) == 1
    assert "--overwrite" in capsys.readouterr().err
    assert contents("out") == {"frontier.csv": b"mine"}
    assert main([*RUN, "--overwrite"]) == 0
    reopened()


@posix
@pytest.mark.parametrize("overwrite", [[], ["--overwrite"]])
@pytest.mark.parametrize(
    "inputs",
    [
        "s/results.csv",
        "s/../s/results.csv",
        "link.csv",
        "s",
        "links",
        "ratings.csv --items s/results.csv",
        "ratings.csv --users ~/s/results.csv",
        "ratings.csv --holdout ratings.csv,s/results.csv",
    ],
)
def test_an_input_is_never_replaced(inputs, overwrite, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("s").mkdir(), Path("links").mkdir()
    shutil.copy("ratings.csv", "s/results.csv")
    for link in "link.csv", "links/ratings.csv":
        Path(link).symlink_to(tmp_path / "s/results.csv")
    assert main(["run", *inputs.split(), "--out", "s", *overwrite]) == 1
    error = capsys.readouterr().err
    assert "would replace the input" in error and "--overwrite" not in error
    assert contents("s") == {"results.csv": Path("ratings.csv").read_bytes()}


def test_a_zip_is_safe_beside_the_results_and_as_one_of_them(capsys):
    with zipfile.ZipFile("all.zip", "w") as archive:
        archive.write("ratings.csv", "results.csv"), archive.write("items.csv")
    before, command = Path("all.zip").read_bytes(), ["run", "all.zip", "--overwrite", *QUICK]
    assert main([*command, "--out", "."]) == 0
    Path("out").mkdir()
    Path("out/report.html").hardlink_to("all.zip")
    assert main([*command, "--out", "out"]) == 1
    assert "would replace the input" in capsys.readouterr().err
    assert Path("all.zip").read_bytes() == before


def test_two_runs_into_one_folder_both_keep_their_results(start):
    slow = start([*RUN, "--seed", "1"], pausing("hl.Frontier.picks"))
    wait_for_pause(slow)
    assert main([*RUN, "--seed", "2"]) == 0
    error = slow.communicate(b"\n")[1].decode()
    assert slow.returncode == 1
    assert reopened().study.seed == 2
    assert reopened(re.search("kept .* in (.*)", error)[1].strip()).study.seed == 1


def test_a_file_that_cannot_be_replaced_loses_neither_old_nor_new(monkeypatch, capsys):
    assert main(RUN) == 0
    old, rename = contents("out"), Path.rename

    def refusing(path, target):
        if path.name == "frontier.csv":
            raise PermissionError(13, "It is being used by another process")  # as on Windows
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", refusing)
    assert main([*RUN, "--seed", "1", "--overwrite"]) == 1
    assert contents("out") == old
    assert reopened(re.search("kept .* in (.*)", capsys.readouterr().err)[1]).study.seed == 1


def test_a_failure_after_the_search_keeps_the_frontier(monkeypatch, capsys):
    monkeypatch.setattr(hl.Study, "compare", lambda *_, **__: bytearray(2**62))
    with pytest.raises(MemoryError):
        main(RUN)
    kept = Path(re.search("kept frontier.json in (.*)", capsys.readouterr().err)[1])
    assert len(hl.load_frontier(kept / "frontier.json", hl.load("ratings.csv", items="items.csv")))


@posix
@pytest.mark.parametrize(
    ("moment", "name", "status", "generations"),
    [
        ("hl.search.loop._assign_fitness", "SIGINT", 0, 0),
        ("hl.search.loop.Record.frontiers", "SIGINT", 0, 2),
        ("os.fsync", "SIGINT", 0, 2),
        ("hl.Frontier.picks", "SIGHUP", -1, 2),
        ("hl.search.loop._assign_fitness", "SIGTERM", -15, 0),
    ],
)
def test_a_signal_loses_no_search(start, moment, name, status, generations):
    usual = "signal.signal(2, signal.default_int_handler); signal.signal(1, signal.SIG_DFL)"
    process = start(RUN, f"import os, signal, hybridlib.search.loop; {usual}{pausing(moment)}")
    wait_for_pause(process)
    for _ in range(2):
        process.send_signal(getattr(signal, name))
    error = process.communicate(b"\n")[1]
    assert (process.returncode, error) == (status, b"")
    assert reopened().search.generations == generations


@posix
def test_ctrl_c_before_the_search_writes_nothing(monkeypatch):
    monkeypatch.setattr("hybridlib.fitting.fit", lambda *_: signal.default_int_handler(2, None))
    assert main(RUN) == 130
    assert not Path("out").exists()


def test_a_closed_pipe_loses_nothing(start):
    process = start(RUN)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 0)
    reopened()


def test_a_cp1252_console_gets_plain_marks(start):
    process = start(RUN, PYTHONIOENCODING="cp1252")
    shown = process.communicate()[0].decode("cp1252")
    assert process.returncode == 0
    assert "+epc@20" in shown and "-recall@10" in shown
    assert "\\u" not in shown and "?" not in shown


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a file's name must be Unicode")
def test_latin_1_file_names_lose_nothing(start):
    source, out = os.fsdecode(b"caf\xe9.csv"), os.fsdecode(b"r\xe9sultats")
    shutil.copy("ratings.csv", source)
    process = start(["run", source, *RUN[2:], "--out", out], PYTHONIOENCODING="utf-8:strict")
    assert (process.communicate()[1], process.returncode) == (b"", 0)
    reopened(out)
