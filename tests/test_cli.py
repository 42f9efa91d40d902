import json

import pandas as pd
import pytest

import hybridlib as hl
from hybridlib.cli import main
from hybridlib.files import to_csv
from tests.invented import invented_tables


@pytest.fixture
def command(tmp_path):
    for name, table in zip(("ratings", "items", "users"), invented_tables(), strict=True):
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    tables = ["--items", str(tmp_path / "items.csv"), "--users", str(tmp_path / "users.csv")]
    out = ["--out", str(tmp_path / "out"), "--generations", "2"]
    return ["run", str(tmp_path / "ratings.csv"), *tables, *out]


def test_run_writes_its_files(command, tmp_path, small_data, capsys):
    assert main([*command, "--preset", "paper", "--seed", "3"]) == 0
    assert "PO-acc2" in capsys.readouterr().out
    results = pd.read_csv(tmp_path / "out" / "results.csv")
    at = [f"{metric}@{n}" for metric in ("recall", "precision") for n in (1, 5, 10, 20)]
    assert list(results) == ["method", "split", *at, "epc@20", "eild@20"]
    methods = (
        "PureSVD50 PureSVD150 TopPop WRMF WIKNN WUKNN UAKNN IAKNN STREAM BordaCount EqualWeights"
    )
    picks = "PO-mean PO-acc PO-acc2 PO-nov PO-div"
    assert results["method"].tolist() == f"{methods} {picks}".split() * 2
    assert set(results["split"]) == {"validation", "test"}
    frontier = hl.load_frontier(tmp_path / "out" / "frontier.json", small_data)
    assert frontier.study.seed == 3
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "out" / "frontier.csv"), frontier.table)
    assert "PO-acc2" in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_run_does_not_overwrite_unasked(command, tmp_path, capsys):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "frontier.csv").write_text("mine")
    assert main(command) == 1
    assert "--overwrite" in capsys.readouterr().err
    assert (tmp_path / "out" / "frontier.csv").read_text() == "mine"
    assert main([*command, "--overwrite"]) == 0
    assert "test_novelty" in (tmp_path / "out" / "frontier.csv").read_text()


@pytest.mark.parametrize(
    "text", ["", "user,item,rating\n1,2,5\n", "user,item,rating\n1,2,5\n1,3,good\n"]
)
def test_bad_input_gets_one_line(command, tmp_path, capsys, text):
    (tmp_path / "ratings.csv").write_text(text)
    assert main([*command[:2], *command[6:]]) == 1
    assert capsys.readouterr().err.count("\n") == 1
    assert not (tmp_path / "out").exists()


def test_a_message_names_the_flag_to_pass(command, tmp_path, capsys):
    (tmp_path / "ratings.csv").write_text("user,item,note\n1,2,5\n1,3,4\n")
    assert main(command) == 1
    assert 'pass --value "note"' in capsys.readouterr().err


def test_formulas_stay_text():
    table = pd.DataFrame({"=name": ["=1+1", "@a", "plain"], "n": [-1, 2, 3]})
    assert to_csv(table) == "'=name,n\n'=1+1,-1\n'@a,2\nplain,3\n"


def test_course_hands_out_clean_notebooks_and_keeps_a_students_work(tmp_path):
    assert main(["course", str(tmp_path)]) == 0
    lessons = sorted((tmp_path / "notebooks").iterdir())
    assert [path.name[:2] for path in lessons] == [f"0{i}" for i in range(9)]
    cells = [cell for path in lessons for cell in json.loads(path.read_bytes())["cells"]]
    assert not any(cell.get("outputs") for cell in cells)
    assert (tmp_path / "data" / "example" / "ratings.csv").exists()

    lessons[1].write_text("my work")
    assert main(["course", str(tmp_path), "--solutions"]) == 0
    assert lessons[1].read_text() == "my work"
    assert list((tmp_path / "notebooks" / "solutions").glob("*.md"))
