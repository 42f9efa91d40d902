"""Values and times mean what the user meant, and each question has an answer that works."""

import numpy as np
import pandas as pd
import pytest

from hybridlib.data import load
from hybridlib.errors import InputError
from tests.data.club import CLUB, advice, advised, triples


@pytest.mark.parametrize("name", ["rating", "score"])
@pytest.mark.parametrize(
    ("factor", "codes", "every"),
    [(1, [99], 4), (2, [-1], 5), (2, [0], 2), (1, [-999, 99], 6), (1, [45], 999), (1, [7], 999)],
)
def test_codes_and_slips_stop_the_load_at_their_row(name, factor, codes, every):
    table, odd = CLUB.assign(rating=CLUB["rating"] * factor), CLUB.index % every == 1
    table.loc[odd, "rating"] = np.resize(codes, odd.sum())
    data = advised(table.rename(columns={"rating": name}), "Row 2 ")
    assert (data.feedback, triples(data)) == ("ratings", triples(table[~odd]))
    assert triples(load(table, missing="none")) == triples(table)
    assert load(table, missing=codes).fingerprint == data.fingerprint


@pytest.mark.parametrize(
    "scale",
    [
        (-2, -1, 0, 1, 2),
        (0, 1, 2, 3, 4),
        (20, 40, 60, 80, 100),
        (-1, -1, 0, 1, 1),
        (1, 7, 8, 9, 10),
    ],
)
def test_honest_scales_raise_no_question(scale):
    table = CLUB.assign(rating=np.take(scale, CLUB["rating"] - 1))
    assert triples(load(table)) == triples(table)


def test_words_for_not_rated():
    unseen = CLUB.index % 3 == 0
    table = CLUB.assign(rating=CLUB["rating"].astype(str).mask(unseen, "Not seen, sorry"))
    assert triples(advised(table, "Row 1 ")) == triples(CLUB[~unseen])


@pytest.mark.parametrize("spell", ["{} stars".format, "{} - fine".format, lambda n: "★" * n])
def test_numbers_with_labels(spell):
    assert triples(load(CLUB.assign(rating=CLUB["rating"].map(spell)))) == triples(CLUB)


def test_a_zero_or_one_for_every_pair_is_binary():
    grid = pd.crosstab(CLUB["user"], CLUB["item"]).stack().rename("bought").reset_index()
    data = advised(grid)
    assert (data.feedback, triples(data)) == ("binary", triples(CLUB.assign(rating=1)))
    assert len(load(grid, value="bought", **advice(data)).ratings) == 1200


@pytest.mark.parametrize(
    ("name", "yes", "no"),
    [("thumb", "Up", "Down"), ("again", True, False), ("x", "yes", "no"), ("y", "like", "dislike")],
)
def test_dislikes_do_not_become_likes(name, yes, no):
    liked = CLUB["rating"] > 3
    data = advised(CLUB[["user", "item"]].assign(**{name: np.where(liked, yes, no)}), name)
    assert (data.feedback, triples(data)) == ("ratings", triples(CLUB.assign(rating=liked)))


def test_an_opinion_beside_hours_is_a_question():
    table = CLUB.rename(columns={"rating": "hours"}).assign(is_recommended=CLUB["rating"] > 2)
    assert triples(advised(table)) == triples(CLUB.assign(rating=CLUB["rating"] > 2))
    assert load(table, value="hours").feedback == "counts"


@pytest.mark.parametrize("name", ["playtime", "Hours played", "watch_time"])
def test_durations_are_counts(name):
    data = load(CLUB.rename(columns={"rating": name}))
    assert (data.feedback, triples(data), data.times) == ("counts", triples(CLUB), None)


def test_counts_that_are_called_ratings():
    table = CLUB.assign(rating=np.random.default_rng(0).zipf(1.6, 600))
    data = advised(table)
    assert (data.feedback, triples(data)) == ("counts", triples(table))


def test_returns_cancel_purchases(save):
    text = "user,item,qty\na,mug,5\na,mug,-2\na,owl,-9\na,owl,9\nb,mug,-1\nb,jug,7\n"
    data = load(save(text), feedback="counts")
    assert triples(data) == [("a", "mug", 3), ("b", "jug", 7)]
    assert data.items.index.tolist() == ["jug", "mug"]


def test_a_purchase_is_not_an_hour_of_play(save):
    played = CLUB.assign(rating=CLUB["rating"] ** 3 + 0.5)
    lines = [f"{u},{i},buy,1.0,0\n{u},{i},play,{h},0\n" for u, i, h in played.itertuples(False)]
    path = save("".join(lines) + "1,7,buy,1.0,0\n")
    expected = sorted([*triples(played), ("1", "7", 1)])
    assert triples(advised(path, "no header")) == expected
    assert triples(advised(path, "'buy'", value="3")) == expected


@pytest.mark.parametrize("line", ["3,9.78E+12,4", "3,1,4,5", "3,1,fine", '3,"1\n2",4'])
def test_a_handful_of_bad_rows_is_dropped_and_counted(save, line):
    data = load(save(CLUB.to_csv(index=False) + f"{line}\n" * 2))
    assert triples(data) == triples(CLUB)
    assert any(n.startswith("Dropped 2 rows") and n.endswith("row 602") for n in data.notes)
    with pytest.raises(InputError, match="Row 602"):
        load(save(CLUB.to_csv(index=False) + f"{line}\n" * 20))


def test_long_ids_stay_exact_or_are_refused(tmp_path):
    table = CLUB.assign(user=(CLUB["user"] + 8 * 10**16).astype(object).mask(CLUB.index == 0, None))
    table.to_parquet(tmp_path / "r.parquet")
    table.to_json(tmp_path / "r.jsonl", orient="records", lines=True)
    for source in table, *tmp_path.iterdir():
        assert triples(load(source)) == triples(table[1:])
    table.to_excel(tmp_path / "r.xlsx", index=False)
    for source in table.astype(float), tmp_path / "r.xlsx":
        with pytest.raises(InputError, match="rounded"):
            load(source)


MOMENTS = pd.Series(pd.date_range("2021-01-01", periods=600, freq="1501min"))
SECONDS = 1_609_459_200 + 1501 * 60 * np.arange(600)
FORMATS = [
    "%Y-%m-%dT%H:%M:%SZ",
    "%d.%m.%Y %H:%M",
    "%m/%d/%y %H:%M",
    "%m/%d/%Y %I:%M:%S %p",
    "%Y/%m/%d %I:%M:%S %p GMT+1",
    "%d %b %Y %H:%M",
]


@pytest.mark.parametrize(
    "times", [SECONDS, SECONDS * 1000, MOMENTS, *(MOMENTS.dt.strftime(f) for f in FORMATS)]
)
def test_times_are_seconds_in_the_order_of_the_ratings(save, times):
    table = CLUB.assign(date=times).sample(frac=1, random_state=0)
    assert load(table).times.tolist() == load(save(table)).times.tolist() == SECONDS.tolist()


def test_times_of_events_are_the_latest_and_missing_ones_the_oldest(save):
    data = load(save("user,item,time\n1,1,9\n1,1,4\n1,2,\n1,3,7\n"))
    assert data.times.tolist() == [9, 6, 7]
    assert "Times: from 6 to 9" in repr(data)
    assert load(save("user,item,date\n1,1,19700102\n1,2,19700103\n")).times.tolist() == [
        86400,
        172800,
    ]


@pytest.mark.parametrize("times", [[5] * 600, [1, 2] + [None] * 598, ["soon", "later"] * 300])
def test_unusable_times_are_none(times):
    data = load(CLUB.assign(date=times))
    assert (data.times, triples(data)) == (None, triples(CLUB))
    assert "Times: none" in repr(data)


def test_day_or_month_first_is_settled_by_the_summarys_advice(save):
    path = save("user,item,date\n1,1,02/01/1970\n1,2,01/02/1970\n")
    assert load(path).times is None
    assert load(path, **advice(load(path))).times.tolist() == [86400, 31 * 86400]


def test_a_date_that_starts_with_the_year_is_not_turned_round(save):
    data = load(save("user,item,date\n1,1,1970-01-02\n1,2,25/01/1970\n"))
    assert data.times.tolist() == [86400, 24 * 86400]


def test_an_hour_is_added_where_ones_are_no_rule():
    played = CLUB.assign(hours=CLUB["rating"] + 0.5, device="pc").drop(columns="rating")
    data = load(pd.concat([played, played[:30].assign(hours=1)]))
    assert data.ratings["rating"].sum() == played["hours"].sum() + 30


def test_a_few_zeros_are_kept_until_the_summarys_advice_is_followed():
    table = CLUB.assign(rating=CLUB["rating"].mask(CLUB.index < 30, 0))
    assert triples(load(table)) == triples(table)
    assert triples(load(table, **advice(load(table)))) == triples(CLUB[30:])


def test_unreadable_times_cannot_settle_a_repeat(save):
    path = save("user,item,rating,date\n1,1,5,today\n1,1,2,last week\n1,2,3,2024-01-31\n")
    assert triples(advised(path, "cannot be read")) == [("1", "1", 2), ("1", "2", 3)]
