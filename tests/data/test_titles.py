"""Titles are found as people type them, and never mistaken for others."""

import numpy as np
import pandas as pd
import pytest

from hybridlib.data import load
from hybridlib.errors import InputError


@pytest.fixture(scope="module")
def films():
    return load()


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("wall-e", "WALL·E (2008)"),
        ("spiderman", "Spider-Man (2002)"),
        ("schindlers list", "Schindler's List (1993)"),
        ("les miserables 2012", "Misérables, Les (2012)"),
        ("her", "Her (2013)"),
        ("pi", "Pi (1998)"),
        ("The Godfather", "Godfather, The (1972)"),
        ("The Hunger", "The Hunger (1983)"),
        ("godfather", "Godfather, The (1972)"),
        ("se7en", "Seven (a.k.a. Se7en) (1995)"),
        ("300", "300 (2007)"),
    ],
)
def test_whole_titles_come_first_and_are_taken(films, typed, title):
    assert films.search(typed)["title"][0] == films.items["title"].iloc[films.find(typed)] == title


@pytest.mark.parametrize(
    ("typed", "suggestion"),
    [
        ("les miserables", "Misérables, Les"),
        ("Logan", "Logan's Run"),
        ("Inside Out 2", "Inside Out"),
        ("godfater", "Godfather, The"),
        ("shawshenk redemtion", "Shawshank"),
        ("jurassic pa", "Jurassic Park"),
    ],
)
def test_doubtful_titles_are_suggested_but_not_taken(films, typed, suggestion):
    assert films.search(typed, 3)["title"][0].startswith(suggestion)
    with pytest.raises(InputError, match=suggestion):
        films.find(typed)


def test_a_number_is_an_id_and_text_is_a_title(films):
    assert films.find(np.int64(1917)) == films.find(1917) == films.find("Armageddon")
    with pytest.raises(InputError, match=r"No item has the title '1917'.*\(id 1917\)"):
        films.find("1917")
    with pytest.raises(InputError, match=r"no user '0' in the data: .* such as 1 or 671"):
        films.user_ids.row(0)


def test_artists():
    names = ["Beyoncé", "!!!", "坂本龍一", "Simon & Garfunkel", "The The"]
    data = load(pd.DataFrame({"user": 1, "artist": names}))
    for typed, name in zip(
        ["beyonce", "!!!", "龍一", "simon and g", "the the"], names, strict=True
    ):
        assert data.search(typed)["title"][0] == name
    assert data.search("(*").empty and len(data.search("", 3)) == 3
