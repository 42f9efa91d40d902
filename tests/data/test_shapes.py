"""Surveys, folders, workbooks and other tools' files, and what the summary says of them."""

import gzip
import zipfile

import pandas as pd
import pytest

from hybridlib.data import load
from hybridlib.errors import InputError
from tests.data.club import CLUB, TITLES, advice, advised, triples

NAMED = CLUB.assign(
    user=CLUB["user"].map("Pupil {}".format), item=CLUB["item"].map("Tale {} (1999)".format)
)
WIDE = NAMED.pivot(index="user", columns="item", values="rating").astype("Int64")
SURVEYS = {
    "plain": WIDE.reset_index(),
    "transposed": WIDE.T.rename_axis("Film").reset_index(),
    "form": WIDE.rename(columns="How good? [{}]".format)
    .rename_axis("Your name")
    .assign(Timestamp="3/14/2025 9:05:00", Age=20, Comments="none, thanks")
    .reset_index(),
}


@pytest.mark.parametrize("shape", SURVEYS)
def test_surveys(save, tmp_path, shape):
    table = SURVEYS[shape]
    table.to_excel(tmp_path / "s.xlsx", index=False)
    for source in table, save(table), tmp_path / "s.xlsx":
        assert triples(load(source)) == triples(NAMED)
    assert ("not used: 'Age', 'Comments'" in repr(load(table))) == (shape == "form")


def test_a_row_of_averages_is_no_student():
    table = WIDE.astype(float)
    table.loc["Average"] = table.mean()
    assert triples(load(table)) == triples(NAMED)


def test_anonymous_survey_goes_by_row_number():
    table = WIDE.reset_index(drop=True)
    table.insert(0, "Timestamp", "2025-03-14 09:05")
    data = load(table)
    assert (len(data.ratings), data.history("Row 1")["rating"].sum()) == (600, WIDE.iloc[0].sum())


def test_survey_the_other_way_round_is_put_right_by_the_summary():
    table = WIDE.T.rename_axis("Name").reset_index()
    assert triples(load(table, **advice(load(table)))) == triples(NAMED)


def test_matrix_with_no_header_and_a_code_for_not_rated(save):
    wide = CLUB.pivot(index="user", columns="item", values="rating").fillna(99)
    path = save(wide.to_csv(header=False))
    expected = triples(CLUB.assign(item=CLUB["item"] - 99))  # items go by their column's number
    assert triples(advised(path, "matrix", missing="99")) == expected
    assert triples(advised(path, "matrix", missing="99", user="1", item="2", value="3")) == expected
    assert triples(advised(path, "99", rows="users")) == expected


def test_long_table_with_many_numbers_is_no_survey():
    table = CLUB.rename(columns={"item": "Buch", "rating": "Note"}).assign(a=1, b=2, c=3, d=4, e=5)
    assert triples(advised(table, "'Note'", item="Buch")) == triples(CLUB)


def test_swapped_users_and_items_show_in_the_summary(save):
    path = save(NAMED[["item", "user", "rating"]].to_csv(index=False, header=False))
    assert "Example: user Tale 101 (1999), item Pupil" in repr(load(path))
    assert triples(load(path, **advice(load(path)))) == triples(NAMED)


def test_a_folder_is_read_as_its_files_are(save):
    films = "007::Ёлки::Comedy\n010::Брат::Crime\n".encode("cp1251")
    beside = {"movies.dat": films, "users.dat": "1::88123\n", "notes.csv": "a,b\n"}
    path = save("1::007::5::20\n1::007::2::10\n1::010::3::30\n", "ratings.dat", beside)
    data = load(path.parent, encoding="cp1251")
    assert triples(data) == triples(load(path)) == [("1", "007", 5), ("1", "010", 3)]
    assert data.items["title"].tolist() == ["Ёлки", "Брат"]
    assert "not used: 'notes.csv'" in repr(data)


@pytest.mark.parametrize("name", ["anime.csv", "catalogue.csv", "items_info.dat"])
def test_titles_are_found_under_any_file_name(save, name):
    staff = TITLES.set_axis(["id", "name"], axis=1)
    data = load(save(CLUB, "rating.csv", {name: TITLES, "a_staff.csv": staff}).parent)
    assert data.items["title"].tolist() == TITLES["title"].tolist()
    assert data.notes[-1] == "Files or sheets not used: 'a_staff.csv'"


def test_titles_on_another_sheet_and_a_choice_of_sheets(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "club.xlsx") as book:
        for name, table in {"Autumn": CLUB, "Spring": CLUB[:9], "Shelf": TITLES}.items():
            table.to_excel(book, sheet_name=name, index=False)
    data = advised(path)
    assert (triples(data), data.items.loc[101, "title"]) == (triples(CLUB), "Tale 0")
    assert "not used: 'Spring'" in repr(data)


def test_a_choice_of_files_in_an_archive(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "club.zip", "w") as zipped:
        zipped.writestr("a/ratings.csv", CLUB.to_csv(index=False))
        zipped.writestr("b/ratings.csv", CLUB[:9].to_csv(index=False))
    assert triples(advised(path)) == triples(CLUB)


def test_an_items_table_of_other_items_can_be_left_out(save):
    folder = save(CLUB, "ratings.csv", {"books.csv": "id,title\nx,X\n"}).parent
    assert triples(advised(folder, "none of the ratings' item ids")) == triples(CLUB)


def test_titles_in_the_ratings_table_unless_they_head_reviews():
    described = CLUB.merge(TITLES).rename(columns={"title": "Description"})
    assert load(described).items["title"].tolist() == TITLES["title"].tolist()
    data = load(CLUB.assign(title=[f"My view {n}" for n in range(600)]))
    assert (data.items.loc[101, "title"], data.notes[-1]) == ("101", "Columns not used: 'title'")


def test_an_item_with_no_id_goes_by_its_title(save):
    data = load(save("a\tx1\tAbba\t9\na\t\tBlur\t2\n"), value="4", title="3", feedback="counts")
    assert data.items["title"].to_dict() == {"Blur": "Blur", "x1": "Abba"}


@pytest.mark.parametrize("first", ["1,Title,Country", "s1,Song,Genre", "s1,Long Road,Rock"])
def test_an_items_table_with_no_header_keeps_its_first_row(save, first):
    id_, title, genre = first.split(",")
    items = save(f"{first}\n2,Song 2,Pop\n3,Name,Country\n")
    data = load(pd.DataFrame({"user": 1, "item": [id_, "2", "3"]}), items=items)
    assert data.items.loc[data.items.index.astype(str) == id_].values.tolist() == [[title, genre]]


@pytest.mark.parametrize(
    "text", ["ann,Game,5\nbo,Film,4\n", "ann,Game\nann,Go\n", "1,Book\n2,Go\n"]
)
def test_ratings_with_no_header_keep_their_first_row(save, text):
    assert len(load(save(text)).ratings) == 2


def test_items_keep_their_other_columns(save):
    text = "item;title;price;publisher;code\n101;A;€9,50;Oak;007\n102;B;#DIV/0!;Elm;010;x\n"
    items = load(CLUB, items=save(text)).items
    assert items.loc[101].tolist() == ["A", "", 9.5, "Oak", "007"]
    assert items.loc[102, "title":"genres"].tolist() == ["B", ""]
    assert (items["price"].count(), items.loc[103, "publisher"]) == (1, "")


def test_atomic_files(save):
    head = "user_id:token\titem_id:token\trating:float\ttimestamp:float\n"
    beside = {
        "toy.item": "item_id:token\tmovie_title:token_seq\tclass:token_seq\tyear:token\n"
        "5\tThe Reel\tDrama War\t1999\n",
        "toy.user": "user_id:token\tage:token\n1\t30\n",
    }
    data = load(save(f"{head}1\t5\t4\t7\n", "toy.inter", beside).parent)
    assert data.items.loc[5].to_dict() == {"title": "The Reel", "genres": "Drama|War", "year": 1999}
    assert (triples(data), data.users.loc[1, "attributes"]) == ([("1", "5", 4)], "age=25")


def test_json(save):
    lines = CLUB.assign(text='a "b"\nc').to_json(orient="records", lines=True)
    sources = [
        save(lines + '{"user": 1, "it', "r.json"),
        save(gzip.compress(lines.encode()), "r.jsonl.gz"),
        save(CLUB.to_json(orient="records", indent=1), "r.json"),
    ]
    assert [triples(load(source)) for source in sources] == [triples(CLUB)] * 3


@pytest.mark.parametrize(
    "names", ["user,Title,Your Rating", "user_id,parent_asin,rating", "steam_id,app_id,hours"]
)
def test_common_names(names):
    assert triples(load(CLUB.set_axis(names.split(","), axis=1))) == triples(CLUB)


@pytest.mark.parametrize("rows", [1, 1500])  # long files go to another parser
@pytest.mark.parametrize("cell", ['"A \\"B\\"; C"', '"A ""B""; C"'])
def test_either_way_of_escaping_a_quote(save, rows, cell):
    text = '"user";"item"\n' + "".join(f'"{n}";"x"\n' for n in range(rows)) + f'"0";{cell}\n'
    assert load(save(text)).items.index.tolist() == ['A "B"; C', "x"]


def test_a_forms_row_of_totals_is_no_student():
    form = WIDE.astype(float).reset_index()
    form.insert(0, "Timestamp", "2025-03-14 09:05")
    form.loc[40] = ["Total", "", *WIDE.sum()]
    assert triples(load(form)) == triples(NAMED)


def test_a_question_on_another_scale_stops_a_survey():
    assert triples(advised(WIDE.assign(Born=2004), "'Born' 2004")) == triples(NAMED)


@pytest.mark.parametrize("suffix", ["jsonl", "parquet"])
def test_a_path_is_only_a_path(tmp_path, suffix):
    (folder := tmp_path / "it's" / "rating=9").mkdir(parents=True)
    for name, table in ("r[1]", CLUB), ("r1", CLUB[:9]):
        lines = table.to_json(orient="records", lines=True).encode()
        (folder / f"{name}.{suffix}").write_bytes(
            lines if suffix == "jsonl" else table.to_parquet()
        )
    assert triples(load(folder / f"r[1].{suffix}")) == triples(CLUB)


def test_json_values_stay_as_written(save):
    lines = '{"user": "01-02-2024", "item": 7}\n{"user": "03-04-2024", "item": "x"}\n'
    assert triples(load(save(lines, "r.jsonl"))) == [("01-02-2024", "7", 1), ("03-04-2024", "x", 1)]


@pytest.mark.parametrize(
    "other", [TITLES[:3], CLUB.assign(title="Loved it")], ids=["few", "reviews"]
)
def test_other_tables_with_titles_are_not_taken_for_the_items(save, other):
    data = load(save(CLUB, "ratings.csv", {"extra.csv": other}).parent)
    assert data.notes[-1] == "Files or sheets not used: 'extra.csv'"


def test_a_table_whose_users_repeat_is_no_survey():
    table = CLUB.set_axis(["user", "Buch", "Note"], axis=1).assign(a=1, b=2, c=3, d=4, e=5)
    with pytest.raises(InputError, match="no column known as the item"):
        load(table)
