"""What students and lecturers are handed."""

import re
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from hybridlib import course
from hybridlib.cli import main

ROOT = Path(__file__).parents[1]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_students_get_clean_notebooks_the_glossary_and_the_data():
    assert main(["course", "mine"]) == 0
    handed = {path.relative_to("mine") for path in Path("mine").rglob("*.*")}
    wanted = "notebooks/*.ipynb", "notebooks/assignments/*.ipynb", "data/example/*.csv"
    for pattern in *wanted, "data/paper/*.csv", "notebooks/glossary.md":
        found = {path.relative_to(ROOT) for path in ROOT.glob(pattern)}
        assert found and found <= handed
        handed -= found
    assert not handed

    for path in Path("mine").rglob("*.*"):
        original = ROOT / path.relative_to("mine")
        if path.suffix == ".ipynb":
            cells, stored = (nbformat.read(each, 4).cells for each in (path, original))
            assert [cell.source for cell in cells] == [cell.source for cell in stored]
            assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)
        else:
            assert path.read_bytes() == original.read_bytes()


def test_a_second_hand_out_restores_what_is_lost_and_keeps_a_students_work(capsys):
    main(["course", "mine"])
    worked, lost = sorted(Path("mine/notebooks").glob("*.ipynb"))[:2]
    worked.write_text("my work")
    lost.unlink()
    assert main(["course", "mine", "--solutions"]) == 0
    assert worked.read_text() == "my work" and lost.exists()
    assert list(Path("mine/notebooks/solutions").glob("*.md"))
    assert "already there" in capsys.readouterr().out


def test_a_folder_that_cannot_be_made_gets_one_line(capsys):
    Path("taken").write_text("a file")
    assert main(["course", "taken"]) != 0
    assert len(capsys.readouterr().err.splitlines()) == 1
    assert Path("taken").read_text() == "a file"


def test_headings_start_slides_and_pictures_show(tmp_path, monkeypatch, capsys):
    figure = {"application/vnd.plotly.v1+json": {"data": []}, "image/png": "RklH"}
    cells = [
        new_markdown_cell(
            "# Title\n\nIntro\n\n## One\n\n![A split](attachment:split.png)",
            attachments={"split.png": {"image/png": "RElB"}},
        ),
        new_code_cell("## a comment\ndraw()", outputs=[new_output("display_data", figure)]),
        new_markdown_cell("Look.\n\n### Two\n\n[Next](01_next.ipynb)"),
    ]
    Path("notebooks").mkdir()
    nbformat.write(new_notebook(cells=cells), "notebooks/00_first.ipynb")
    monkeypatch.setattr(course, "HOME", tmp_path)

    assert main(["slides", "talks"]) == 0
    assert "need a network" in capsys.readouterr().out
    page = BeautifulSoup(Path("talks/00_first.html").read_text("utf-8"), "html.parser")
    slides = [slide.select("section") for slide in page.select(".slides > section")]
    words = [[re.findall(r"\w+", part.get_text()) for part in slide] for slide in slides]
    assert words == [
        [["Title", "Intro"]],
        [["One"], ["a", "comment", "draw"], ["Look"]],
        [["Two", "Next"]],
    ]
    pictures = [picture["src"].strip() for picture in page.select("img")]
    assert pictures == ["data:image/png;base64,RElB", "data:image/png;base64,RklH"]
    assert page.select_one('a[href="01_next.html"]')


def test_a_missing_attachment_gets_one_line_and_no_slides(tmp_path, monkeypatch, capsys):
    Path("notebooks").mkdir()
    for name, text in {"00_whole": "# Title", "01_torn": "![](attachment:lost.png)"}.items():
        nbformat.write(new_notebook(cells=[new_markdown_cell(text)]), f"notebooks/{name}.ipynb")
    monkeypatch.setattr(course, "HOME", tmp_path)

    assert main(["slides", "talks"]) == 1
    (said,) = capsys.readouterr().err.splitlines()
    assert "01_torn.ipynb" in said and "lost.png" in said
    assert not Path("talks").exists()
