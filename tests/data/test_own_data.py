"""A user's own tables: the same data however they are saved, or a message with the fix."""

import csv
import gzip
import io
import runpy
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hybridlib.data import load
from hybridlib.errors import InputError

EXAMPLE = Path(__file__).parents[2] / "data" / "example"
ROWS = [["NA", "007", 4.5], ["NA", "034545104X", 0], ["Zoé", "007", -1], ["null", "12", 3]]
FRAME = pd.DataFrame(ROWS, columns=["user", "item", "rating"])
CLEAN = FRAME.to_csv(index=False, lineterminator="\n")
BODY = CLEAN.partition("\n")[2]
quick = settings(max_examples=25, deadline=None, derandomize=True, database=None)


def triples(data):
    return data.ratings.values.tolist()


FORMS = {
    "clean": CLEAN,
    "european": CLEAN.replace(",", ";").replace(".", ","),
    "european, no header": BODY.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "spaces, decimal commas": BODY.replace(",", " ").replace(".", ","),
    "colons": BODY.replace(",", "::"),
    "padded": CLEAN.replace(",", ", "),
    "quoted and padded": FRAME.to_csv(index=False, quoting=csv.QUOTE_ALL).replace(",", ", "),
    "no header": BODY,
    "other names": "User-ID,ISBN,Book-Rating\n" + BODY,
    "other order": FRAME.assign(note="a, b").iloc[::-1, ::-1].to_csv(),
    "title": "Our ratings, spring\n\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows and cells": CLEAN + "\n,,\n  \nBo,12,\nBo,007,n/a\nTotal,,6.5\n",
    "two files joined": CLEAN + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": CLEAN.encode("utf-8-sig"),
    "latin-1": CLEAN.encode("latin-1"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
}


@pytest.mark.parametrize("form", FORMS)
def test_text_forms(save, form):
    assert triples(load(save(FORMS[form]))) == ROWS


def test_accent_far_down_a_latin_1_file(save):
    text = "user,item\n" + "".join(f"u{n},{n}\n" for n in range(30_000)) + "José,1\n"
    assert "José" in load(save(text.encode("latin-1"))).users.index


@pytest.mark.parametrize("ids", [FRAME["item"], [15.0, 2.0, 15.0, 300.0]])
def test_containers_give_one_fingerprint(tmp_path, ids):
    frame = FRAME.assign(item=ids, rating=np.float32([3.7, 0, -1, 3]))
    before = frame.copy()
    for name in "r.csv", "r.csv.gz", "r.zip", "r.csv.bz2":
        frame.to_csv(tmp_path / name, index=False)
    frame.assign(rating=[3.7, 0, -1, 3]).to_excel(tmp_path / "r.xlsx", index=False, startrow=2)
    frame.to_parquet(tmp_path / "r.parquet")
    sources = [*tmp_path.iterdir(), frame, frame.set_index(["user", "item"])]
    assert len({load(source).fingerprint for source in sources}) == 1
    assert frame.equals(before)
    assert str(tmp_path.name) not in repr(load(tmp_path / "r.xlsx"))


NAMES = [
    "1",
    "15",
    "015",
    "NA",
    "a b",
    "Crosby, Stills",
    '"Weird Al" Y',
    '12"',
    "x;y",
    "坂本",
    "a|b",
]
rows = st.lists(
    st.tuples(st.sampled_from(NAMES), st.sampled_from(NAMES), st.integers(1, 5)), min_size=1
)


@quick
@given(rows, st.sampled_from(",;\t"), st.sampled_from(["rating", "plays"]), st.booleans())
def test_written_rows_come_back_merged(save, rows, sep, kind, quote_all):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=sep, quoting=int(quote_all))
    writer.writerows([("user", "item", kind), *rows])
    expected = Counter()
    for user, item, value in rows:
        expected[user, item] = value + (expected[user, item] if kind == "plays" else 0)
    data = load(save(text.getvalue()), feedback="counts" if kind == "plays" else "ratings")
    assert {(str(u), str(i)): r for u, i, r in data.ratings.itertuples(index=False)} == expected
    assert triples(data) == sorted(triples(data))


@quick
@given(rows, st.randoms())
def test_row_order_changes_nothing(rows, random):
    timed = [(*row, time) for time, row in enumerate(rows)]
    frames = (timed, random.sample(timed, len(timed)))
    first, second = (
        load(pd.DataFrame(f, columns=["user", "item", "rating", "ts"])) for f in frames
    )
    assert first.fingerprint == second.fingerprint


def test_ids_are_integers_only_if_all_are(save):
    data = load(save("user,item\n10,10\n9,09\n"))
    assert (data.users.index.tolist(), data.items.index.tolist()) == ([9, 10], ["09", "10"])
    assert data.items["title"].tolist() == ["09", "10"]


def test_bare_quotes_are_text(save):
    data = load(save('user\tartist\n1\t"Weird Al" Y\n1\t"Open\n2\tABBA\n'))
    assert data.items.index.tolist() == ['"Open', '"Weird Al" Y', "ABBA"]


@pytest.mark.parametrize(
    ("text", "feedback", "values"),
    [
        ("user,item\n1,1\n1,2\n2,1\n", "binary", [1, 1, 1]),
        ("user,item\n1,1\n1,1\n1,2\n", "counts", [2, 1]),
        ("user,item,qty\n1,1,2\n1,2,1\n1,3,1\n1,4,1\n1,5,1\n1,6,0\n", "binary", [1] * 5),
        ('user,item,plays\n1,1,"1,200"\n1,1,5\n1,2,3\n', "counts", [1205, 3]),
        ("user;item;plays\n1;1;1.200.000\n1;2;3\n", "counts", [1_200_000, 3]),
        ("1,1,900\n1,2,3\n1,3,20\n", "counts", [900, 3, 20]),
        ("1,1,1700000000\n1,2,1700000001\n", "binary", [1, 1]),
        ("user,item,price\n1,1,9.99\n1,2,5\n", "binary", [1, 1]),
        ("user,item,liked\n1,1,True\n1,2,False\n", "ratings", [1, 0]),
    ],
)
def test_kind_of_feedback(save, text, feedback, values):
    data = load(save(text))
    assert (data.feedback, data.ratings["rating"].tolist()) == (feedback, values)


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("1000", "999"),
        ("2024-02-01T10:00:00Z", "2024-02-01T11:00:00+02:00"),
        ("01.02.2024", "31.01.2024"),
        ("2/1/2024", "1/31/2024"),
        ("1 Feb 2024", "31 Jan 2024"),
        ("2024-01-01", ""),
    ],
)
def test_latest_rating_wins(save, later, earlier):
    path = save(f"user,item,rating,date\n1,1,5,{later}\n1,1,2,{earlier}\n")
    assert triples(load(path)) == [[1, 1, 5]]
    assert triples(load(path, time="none")) == [[1, 1, 2]]


@pytest.mark.parametrize(
    ("text", "message", "fix"),
    [
        (
            "Leser;Buch;Note\na;b;2\n",
            "user= and item=",
            {"user": "Leser", "item": "buch", "value": "Note"},
        ),
        ("user,item,Note\na,b,2\n", 'value="Note"', {"value": "Note"}),
        ("user,artist,track,rating\na,b,c,2\n", 'item="artist"', {"item": "artist"}),
        ("user;item;rating\na;b;2.000\n", "decimal=", {"decimal": "."}),
        ("7,a,b,2\n", "no header", {"user": "2", "item": "3", "value": "4"}),
        ("user~item~rating\na~b~2\n", "sep=", {"sep": "~"}),
        (
            "user,item,rating,date\na,b,1,01/02/2024\na,b,2,02/01/2024\n",
            "dates=",
            {"dates": "mdy"},
        ),
    ],
)
def test_ambiguity_is_a_question_with_an_answer(save, text, message, fix):
    with pytest.raises(InputError, match=message):
        load(save(text))
    assert triples(load(save(text), **fix)) == [["a", "b", 2]]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "r.csv", "is empty"),
        ("user,item,rating\n", "r.csv", "no usable rows"),
        ("Title\n\n" + CLEAN + "Bo,1,good\n", "r.csv", "Row 8 .*'good'"),
        (CLEAN + "Bo,1,inf\n", "r.csv", "Row 6 .*'inf'"),
        (CLEAN + "Bo,1,3,5\n", "r.csv", "Row 6 .* more cells"),
        (CLEAN + "Bo,9.78014E+12,3\n", "r.csv", "Row 6 .* rounded"),
        ("1,1,1\n1,2,1\n1,3,4\n", "r.csv", "feedback="),
        (gzip.compress(CLEAN.encode())[:30], "r.csv.gz", "fresh copy"),
        (CLEAN, "r.xlsx", "fresh copy"),
        (CLEAN, "r.parquet", "fresh copy"),
        (CLEAN, "r.zip", "fresh copy"),
        (FRAME.to_json(), "r.json", "an object for each row"),
    ],
    ids=lambda value: value if value in ("r.csv", "r.zip") else "",
)
def test_faults_are_named(save, content, name, message):
    with pytest.raises(InputError, match=message):
        load(save(content, name))


PAIRS = pd.DataFrame({"user": [1, 2], "item": [10, 20]})
BOOKS = pd.DataFrame({"id": [20, 10], "name": ["B", "A"], "genre": ["unknown", "x|y"]})


@pytest.mark.parametrize(
    "items",
    [
        BOOKS,
        BOOKS.set_index("id"),
        BOOKS.set_index("id").rename_axis(None),
        BOOKS.assign(genre=[[], ["x", "y"]]),
        BOOKS.to_csv(),
        "10::A::x|y\n20::B::(no genres listed)\n",
        "Title;Item ID;Category\nA;10;x, y\nB;20;\n",
        "item,title,genre\n10,A,x\n10,A,y\n20,B,\n",
    ],
)
def test_item_tables(save, items):
    data = load(PAIRS, items=save(items) if isinstance(items, str) else items)
    assert data.items.values.tolist() == [["A", "x|y"], ["B", ""]]


def test_parquet_keeps_ids_that_pandas_saved_as_a_range(tmp_path):
    books = pd.DataFrame({"title": ["A", "B"]}, pd.RangeIndex(10, 30, 10, name="item"))
    books.to_parquet(tmp_path / "books.parquet")
    assert load(PAIRS, items=tmp_path / "books.parquet").items["title"].tolist() == ["A", "B"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("lines", [True, False])
def test_json_as_windows_saves_it(save, encoding, lines):
    text = PAIRS.assign(user=["Zoé", "Bo"]).to_json(
        orient="records", lines=lines, force_ascii=False
    )
    assert load(save(text.encode(encoding), "r.json")).users.index.tolist() == ["Bo", "Zoé"]


def test_the_summary_marks_a_title_that_it_cuts():
    assert f"'{'x' * 60}…'" in repr(load(PAIRS, items=BOOKS.assign(name="x" * 61)))


def test_stated_genre_columns():
    items = pd.DataFrame({"item": [10, 20], "War": [1, 0], "author": ["Ames", "Boll"]})
    data = load(PAIRS, items=items, genres="War, author")
    assert data.items["genres"].tolist() == ["War|author=Ames", "author=Boll"]


def test_user_table_bands_ages_and_leaves_out_what_is_private(save):
    users = save("User,Name,Age,Sex,Zip code\n1,Ann,34,F,02139\n2,Bo,,M,10001\n")
    assert load(PAIRS, users=users).users["attributes"].tolist() == ["age=25|sex=F", "sex=M"]
    assert load(PAIRS, users=users, attributes="sex").users.loc[1, "attributes"] == "sex=F"


def test_ids_that_do_not_match_are_reported():
    assert "lacks 1 of 2 items" in repr(load(PAIRS, items=BOOKS[:1]))
    with pytest.raises(InputError, match="none of the ratings' item ids"):
        load(PAIRS, items=BOOKS.assign(id=["020", "010"]))


def test_workbook_with_several_sheets(tmp_path):
    path = tmp_path / "club.xlsx"
    with pd.ExcelWriter(path) as book:
        BOOKS.to_excel(book, sheet_name="Books", index=False)
        PAIRS.to_excel(book, sheet_name="2024", index=False)
    with pytest.raises(InputError, match='sheet="2024"'):
        load(path, sheet="2025")
    assert load(path).items["title"].tolist() == ["A", "B"]
    assert load(path, sheet="2024", items=path).items["title"].tolist() == ["A", "B"]


def test_example_is_what_its_generator_drew(tmp_path):
    drawn = runpy.run_path(str(EXAMPLE / "generate.py"))["book_club"]()
    data = load(EXAMPLE)
    frames = load(drawn["ratings"], items=drawn["books"], users=drawn["readers"])
    with zipfile.ZipFile(tmp_path / "club.zip", "w") as zipped:
        for path in EXAMPLE.glob("*.csv"):
            zipped.write(path, f"club/{path.name}")
    assert data.fingerprint == frames.fingerprint == load(tmp_path / "club.zip").fingerprint
    for note in "Dropped 3 rows left empty", "Dropped 12 rows with no value", "Merged 25 rows":
        assert note in repr(data)


def test_example_survey_is_what_its_generator_drew():
    drawn = runpy.run_path(str(EXAMPLE / "generate.py"))["class_survey"]().set_index("Name")
    data = load(EXAMPLE / "survey.csv")
    assert (len(data.ratings), len(data.users), len(data.items)) == (500, 25, 30)
    for user, film, rating in triples(data):
        assert drawn.loc[user, f"Rate the films that you have seen [{film}]"] == rating


def test_example_has_tastes_that_popularity_misses():
    data = load(EXAMPLE)
    liked = np.zeros((len(data.users), len(data.items)))
    liked[data.pairs] = data.values >= 8
    users = np.flatnonzero(liked.sum(axis=1) > 1)
    hidden = (liked * np.random.default_rng(0).random(liked.shape)).argmax(axis=1)[users]
    liked[users, hidden] = 0

    def recall(scores):
        scores = np.where(liked, -np.inf, scores)[users]
        return np.mean((scores >= scores[range(len(users)), hidden, None]).sum(axis=1) <= 10)

    factors = np.linalg.svd(liked, full_matrices=False)[2][:10]
    assert recall(liked @ factors.T @ factors) > 1.3 * recall(liked.sum(axis=0))


def test_labels_are_merged_by_spelling_but_ids_are_not(save):
    users = save("user,age,city,checked\nAnn,2.3E+01,Paris,y\nANN,#DIV/0!,PARIS.,y\nBo,,Paris,y\n")
    data = load(save("user,item\nAnn,1\nANN,1\nBo,1\n"), users=users)
    assert data.users["attributes"].tolist() == ["city=Paris", "age=18|city=Paris", "city=Paris"]
    assert "such as 'ANN', 'Ann'" in repr(data)


@pytest.mark.parametrize(
    ("argument", "message"),
    [({"encoding": "utf-8"}, "is not in utf-8"), ({"feedback": "stars"}, "must be 'ratings'")],
)
def test_a_wrong_argument_is_refused(save, argument, message):
    with pytest.raises(InputError, match=message):
        load(save(CLEAN.encode("latin-1")), **argument)


def test_both_spellings_of_an_accent_are_one_id(save):
    assert load(save("user,item\nZo\u00e9,1\nZoe\u0301,2\n")).users.index.tolist() == ["Zoé"]


def test_an_index_of_text_holds_the_ids():
    titles = pd.DataFrame({"title": ["Bond"]}, ["007"])
    assert load(FRAME, items=titles).items.loc["007", "title"] == "Bond"


def test_titles_with_unquoted_commas_are_refused(save):
    with pytest.raises(InputError, match=r"Row 2 .* more cells"):
        load(PAIRS, items=save("item,title,genre\n10,Fly, The,x\n20,Ring, The,y\n"))
