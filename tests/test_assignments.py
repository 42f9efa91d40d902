"""The assignments: what students get, what their tests notice, and the marking of a folder."""

import json
import os
import sys
import types
import zipfile
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from threading import Event

import nbformat
import pandas as pd
import psutil
import pytest

from assignments import gradescope, mark
from assignments.checking import fault
from assignments.examples import write_submission
from assignments.master import HANDOUT, HERE, Master, masters, tags

MASTERS = masters()
FIRST = MASTERS["1"]
each_master = pytest.mark.parametrize("master", MASTERS.values(), ids=MASTERS)
needs_otter = pytest.mark.skipif(
    not find_spec("otter") or os.name != "posix", reason="needs the extra `marking`"
)


def code(notebook, *wanted):
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    return [cell.source for cell in cells if not wanted or tags(cell) & set(wanted)]


def run_as_notebook(sources, monkeypatch):
    module = types.ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", module)
    for source in sources:
        exec(source, vars(module))
    return vars(module)


@each_master
def test_the_students_copy_is_up_to_date(master):
    stored = (HANDOUT / master.path.name).read_text(encoding="utf-8")
    assert stored == master.students_copy(), "run python -m assignments.build"
    assert len(list(HANDOUT.glob("*.ipynb"))) == len(MASTERS)
    nbformat.validate(nbformat.reads(stored, 4))


@each_master
def test_the_students_copy_has_no_solution_and_no_hidden_test(master):
    text = "\n".join(cell.source for cell in nbformat.read(HANDOUT / master.path.name, 4).cells)
    assert not any(word in text for word in ("SOLUTION", "hidden_", "solution.", "import otter"))
    solutions = [c.source.partition("BEGIN SOLUTION")[2] for c in master.notebook.cells]
    lines = [line.strip() for each in solutions for line in each.splitlines()]
    assert len(lines) > 20
    assert [line for line in lines if len(line) > 30 and line in text] == []


def test_a_solution_without_its_end_is_not_handed_out():
    cell = nbformat.v4.new_code_cell("# BEGIN SOLUTION\nanswer = 42")
    with pytest.raises(ValueError, match="lacks"):
        Master(FIRST.path, nbformat.v4.new_notebook(cells=[cell])).students_copy()


def test_each_assignment_has_100_marks():
    rows = [line.split("|") for line in (HERE / "rubric.md").read_text().splitlines()]
    rubric = sum(int(row[2]) for row in rows if len(row) > 2 and row[2].strip().isdigit())
    assert [sum(master.marks.values()) for master in MASTERS.values()] == [100, 100, 100 - rubric]


@each_master
def test_an_untouched_copy_runs_and_says_what_is_missing(master, monkeypatch, capsys):
    run_as_notebook(code(nbformat.reads(master.students_copy(), 4)), monkeypatch)
    printed = capsys.readouterr().out
    assert printed.count("is not written yet") == len(master.marks)
    assert "Run this cell again" in printed and "✓" not in printed


def test_the_first_ends_in_agreement_with_the_library(monkeypatch):
    names = run_as_notebook(code(FIRST.notebook), monkeypatch)
    assert names["verdict"] == "The tables agree."


def test_the_second_ends_near_the_librarys_hypervolume(monkeypatch):
    shorter = {
        "high, 80, rng": "high, 10, rng",
        "study.evolve()": "study.evolve(10)",
        "hl.load(), quiet": 'hl.load(), constituents=["TopPop", "EASE"], max_users=150, quiet',
    }
    source = "\n".join(code(MASTERS["2"].notebook)).replace(".show()", "")
    for old, new in shorter.items():
        assert old in source
        source = source.replace(old, new)
    volumes = run_as_notebook([source], monkeypatch)["volumes"]["test"]
    assert volumes["yours"] == pytest.approx(volumes["the library's"], rel=0.15)


def test_the_third_ends_with_the_librarys_interval(monkeypatch):
    source = "\n".join(code(MASTERS["3"].notebook)).replace("20, population=40", "2, population=8")
    names = run_as_notebook([source], monkeypatch)
    table = names["study"].intervals(names["chosen"], versus=names["best"], split="validation")
    assert names["rows"][0] == pytest.approx(table[["mean", "low", "high"]].iloc[0], abs=1e-6)


@cache
def solved(number):
    """A master's functions and tests, and its answers' source."""
    notebook, names = MASTERS[number].notebook, {}
    for cell in notebook.cells:
        if cell.cell_type == "code" and not cell.source.startswith("# Not marked"):
            exec(cell.source.replace("\ncheck(", "\nid("), names)
    return names, "\n".join(code(notebook, "answer"))


def faults(number, name, source):
    """What the public and the hidden test say once this source has run."""
    right = solved(number)[0]
    names = dict(right)
    exec(source, names)
    hidden = fault(right[f"hidden_{name}"], names, types.SimpleNamespace(**right))
    return fault(right[f"test_{name}"], names), hidden


# A change to a solution, and words that the public test must reply, if any.
MISTAKES = [
    ("1", "split", "len(shuffled) // one_in", "round(len(shuffled) / one_in)", "Round down"),
    ("1", "split", "rng.permutation(", "np.random.permutation(", "only from rng"),
    ("1", "split", "users == user", "np.sort(users) == user", ""),
    ("1", "rating_matrix", "np.zeros(shape)", "np.zeros(shape, int)", "Half stars"),
    ("1", "cosines", "sets.astype(float) @ sets.T.astype(float)", "sets @ sets.T", "Booleans"),
    ("1", "cosines", "np.maximum(shared.diagonal(), 1)", "shared.diagonal()", "0 by 0"),
    ("1", "neighbour_scores", "np.fill_diagonal(similar, -1)", "pass", "own neighbour"),
    ("1", "neighbour_scores", "similar @ seen", "(similar > 0) * 1.0 @ seen", "cosine"),
    ("1", "ease_weights", "/ inverse.diagonal()", "/ inverse.diagonal()[:, None]", "column"),
    ("1", "ease_weights", " * np.eye(x.shape[1])", "", "diagonal only"),
    ("1", "ease_weights", "penalty * np.eye", "0 * np.eye", "penalty is missing"),
    ("1", "z_scores", "std(axis=1,", "std(ddof=1, axis=1,", "not n − 1"),
    ("1", "z_scores", ", where=~seen", "", "Leave seen films out"),
    ("1", "z_scores", "spread < 1e-9", "spread == 0", "Rounding"),
    ("1", "blend", "axes=1)", "axes=1) / weights.sum()", "do not divide"),
    ("1", "top_n", "np.inf, -scores", "0, -scores", "score of 0"),
    ("1", "top_n", "np.inf, -scores", "999, -scores", ""),
    ("1", "top_n", "return np.argsort(np", "scores[seen] = 0; return np.argsort(np", "a copy"),
    ("1", "recall", "/ relevant.sum()", "/ len(listed)", "length of the list"),
    ("1", "epc", "1 - popularity[listed]", "popularity[listed]", "1 minus"),
    ("1", "eild", "0.85 ** np.maximum", "1 ** np.maximum", "fade"),
    ("1", "eild", "from_each, weights=0.85", "from_each, weights=1", "attention"),
    ("1", "eild", "np.maximum(0, other - here - 1)", "(abs(other - here) - 1.0)", "should give"),
    ("1", "evaluate", "listed[:10]", "listed", "first 10"),
    ("1", "evaluate", "seen.mean(", "seen[relevant.any(axis=1)].mean(", "all users"),
    ("1", "recall", "/ relevant.sum()", "/ len(relevant)", "all films"),
    ("2", "dominance", "(gaps > 0).any", "(gaps > 0).all", "equal in one"),
    ("2", "dominance", " & (gaps > 0).any(axis=2)", "", "itself"),
    ("2", "raw_fitness", "sum(axis=1) @ dominates", "sum(axis=0)", "just count"),
    ("2", "scaled_distances", "ranges > 0", "ranges > 1", "less than 1"),
    ("2", "density", "int(np.sqrt(len(distances)))", "1", "nearest other"),
    ("2", "density", "int(np.sqrt(", "round(np.sqrt(", ""),
    ("2", "truncate", "axis=1).tolist()", "axis=1)[:, :2].tolist()", "second nearest"),
    ("2", "truncate", "axis=1).tolist()", "axis=1)[:, :3].tolist()", ""),
    ("2", "truncate", "np.ix_(left, left)", "left", "no longer"),
    ("2", "survivors", "len(front) > size", "False", "truncate it"),
    ("2", "survivors", "return front[", "return np.arange(99)[", "within the front"),
    ("2", "survivors", "distances[np.ix_(front, front)]", "scaled_distances(points[front])", ""),
    ("2", "tournament", "] <= fitness", "] >= fitness", "lower fitness"),
    ("2", "crossover", "mothers.shape)", "(len(mothers), 1))", "every gene"),
    ("2", "crossover", "-alpha, 1 + alpha", "0, 1", "use alpha"),
    ("2", "mutate", "rng.random(genes.shape)", "rng.random((len(genes), 1))", "each gene"),
    ("2", "mutate", "changes, low, high", "changes, low[0], high[0]", ""),
    (
        "2",
        "evolve",
        "np.vstack([points, measure(children)])",
        "measure(np.vstack([genes, children]))",
        "only the child",
    ),
    ("2", "evolve", "points[kept], fitness[kept]", "points[kept], fitness[:size]", ""),
    ("2", "evolve", "fathers, 0.3, rng", "mothers, 0.3, rng", ""),
    ("3", "paired_interval", "ddof=1", "ddof=0", "ddof=1"),
    ("3", "paired_interval", "0.975, n - 1", "0.975, n", "degrees of freedom"),
    ("3", "verdict", "low > 0", "low >= 0", ""),
    ("3", "my_objective", "unfamiliar).sum(axis=1)", "unfamiliar).sum(axis=1) * 0", "alike"),
    ("3", "my_recommender", "@ near * liked", "@ near * 0 + liked", "same order"),
    ("3", "my_recommender", "@ near * liked", "@ near / (liked + 1)", "under 0.01"),
]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("number", "name", "old", "new", "reply"), MISTAKES)
def test_a_mistake_is_named_and_fails_the_hidden_test(number, name, old, new, reply):
    answers = solved(number)[1]
    assert old in answers
    public, hidden = faults(number, name, answers.replace(old, new))
    assert hidden and reply in public


@pytest.mark.parametrize(
    ("number", "name", "source"),
    [
        ("1", "epc", "def epc(listed, p): return hl.metrics.epc(p[listed])"),
        ("1", "epc", "from hybridlib.metrics import epc as f\nepc = lambda i, p: f(p[i])"),
        ("2", "dominance", "from hybridlib.search.spea2 import dominance"),
        ("2", "truncate", "import hybridlib.search.spea2 as s\ntruncate = s.truncate"),
        (
            "3",
            "paired_interval",
            "paired_interval = lambda a, b: hl.metrics.estimate(a - b, a)[:3]",
        ),
        ("3", "my_objective", "my_objective = lambda lists: -hl.objectives.novelty(lists) ** 3"),
        ("3", "my_recommender", "my_recommender = hl.recommenders.BUILT_IN['Trending']"),
    ],
)
def test_the_librarys_own_version_earns_nothing(number, name, source):
    assert all("earns no marks" in reply for reply in faults(number, name, source))


def test_a_recommender_that_learns_from_held_out_ratings_earns_nothing():
    source = """
everything = np.zeros((len(data.users), len(data.items)))
everything[data.pairs] = data.stars
my_recommender = lambda train: lambda users: everything[users.rows]
"""
    assert all("leak" in reply for reply in faults("3", "my_recommender", source))


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    """The marks of a class in which much goes wrong, and the folder above its files."""
    home = tmp_path_factory.mktemp("marking")
    folder, names = home / "class", list(FIRST.marks)
    child = f"""import subprocess, sys
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"], **how)
print(child.pid, file=open({str(home / "children")!r}, "a"), flush=True)"""
    endless = "def recall(*_):\n    while True: pass"
    for name, given in {
        "right": [names, f"!touch {home}/installed", "# Not marked\ndel split"],
        "ada/half": [names[:5]],
        "empty": [[]],
        "=1+1": [[], "def recall(listed, relevant): return 2 / 5"],
        "library": [[], "def epc(listed, p): return hl.metrics.epc(p[listed])"],
        "hanging": [
            names,
            "how = dict(start_new_session=True)",
            child,
            "while True: pass",
            endless,
        ],
        "exiting": [names, "import sys; sys.exit(3)", "def broken(:", "input()"],
        "crashing": [names, "how = {}", child, "import os\ndef eild(*_): os._exit(1)"],
        ".ipynb_checkpoints/right": [names],
    }.items():
        write_submission(folder / f"{name}.ipynb", FIRST, *given)
    write_submission(folder / "other.ipynb", MASTERS["2"], [])
    (folder / "nothing.ipynb").touch()
    (folder / "list.ipynb").write_text("[1]")
    (folder / "essay.pdf").write_bytes(b"%PDF\xff\xfe")
    mark.main(["1", str(folder), "--out", str(home / "marks.csv"), "--seconds", "1", "--jobs", "2"])
    return pd.read_csv(home / "marks.csv", index_col="file").fillna(""), home


@needs_otter
@pytest.mark.parametrize(
    ("file", "total", "reason"),
    [
        ("ada/half.ipynb", 44, "z_scores is not written yet"),
        ("empty.ipynb", 0, "split is not written yet"),
        ("'=1+1.ipynb", 1, "recall (hidden test)"),
        ("library.ipynb", 0, "epc calls hybridlib.metrics"),
        ("hanging.ipynb", 88, "recall (public test): stopped at the limit of 1 s"),
        ("exiting.ipynb", 100, "SystemExit"),
        ("crashing.ipynb", 80, "crashed or exited in the tests of eild"),
        ("other.ipynb", 0, "assignment 2"),
        ("nothing.ipynb", 0, "not a notebook"),
        ("list.ipynb", 0, "not a notebook"),
        ("essay.pdf", 0, "not a notebook"),
    ],
)
def test_each_submission_gets_its_marks_and_a_reason(marked, file, total, reason):
    row = marked[0].loc[file]
    assert (row["total"], row["out of"]) == (total, 100) and reason in row["reasons"]


@needs_otter
def test_a_right_submission_gets_full_marks(marked):
    table, home = marked
    assert len(table) == 12
    assert table.loc["right.ipynb"].tolist() == [100, 100, *FIRST.marks.values(), ""]
    assert not (home / "installed").exists()


@needs_otter
def test_no_process_is_left_behind(marked):
    children = (marked[1] / "children").read_text().split()
    assert len(children) == 2
    for pid in children:
        with suppress(psutil.NoSuchProcess):
            assert psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE


@needs_otter
def test_code_that_cannot_be_interrupted_is_ended(monkeypatch):
    from assignments.running import run

    monkeypatch.setattr("assignments.running.GRACE", 1)
    outcome = run({7: "sum(range(10**14))"}, {"never": FIRST.test_files(1)["epc"]}, 0.01, Event())
    assert outcome.marks == {} and "hung" in outcome.reasons[0]


@needs_otter
@pytest.mark.parametrize("number", ["2", "3"])
def test_a_masters_solution_earns_full_marks(number, tmp_path):
    """`mark` refuses to go on if it does not."""
    (tmp_path / "essay.txt").touch()
    assert len(mark.mark(MASTERS[number], tmp_path, 1, 1)) == 1


@needs_otter
def test_a_master_that_fails_stops_the_marking(tmp_path):
    write_submission(tmp_path / "master.ipynb", FIRST, [])
    with pytest.raises(mark.InputError, match="own solution loses marks"):
        mark.mark(Master(tmp_path / "master.ipynb", FIRST.notebook), tmp_path, 1, 1)


@needs_otter
@pytest.mark.parametrize(
    ("arguments", "fix"),
    [
        (["."], "--overwrite"),
        (["missing", "--overwrite"], "name the folder"),
        ([".", "--out", "work.ipynb", "--overwrite"], ".csv"),
        ([".", "--jobs", "0"], "at least 1"),
    ],
)
def test_a_bad_command_loses_nothing(arguments, fix, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "marks.csv").write_text("moderated")
    with pytest.raises(SystemExit, match="2"):
        mark.main(["1", *arguments])
    assert fix in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["moderated"]


@needs_otter
def test_otter_gives_the_same_marks_from_the_gradescope_archive(marked, tmp_path):
    from otter.run import main as otter_run

    table, home = marked
    wheel, archive = tmp_path / "hybridlib-0-py3-none-any.whl", tmp_path / "autograder.zip"
    wheel.touch()
    gradescope.build_archive(FIRST, wheel, archive)
    with zipfile.ZipFile(archive) as files:
        assert f"files/{wheel.name}" in files.namelist()
        assert f"/autograder/source/files/{wheel.name}" in files.read("environment.yml").decode()
    otter_run(str(home / "class/ada/half.ipynb"), autograder=str(archive), output_dir=str(tmp_path))
    results = json.loads((tmp_path / "results.json").read_text())["tests"]
    scores = {each["name"]: each["score"] for each in results if "score" in each}
    assert scores == table.loc["ada/half.ipynb", list(FIRST.marks)].to_dict()
