"""Writes the invented book club and class survey: `python data/example/generate.py`."""

from pathlib import Path

import numpy as np
import pandas as pd

READERS, BOOKS, RATINGS = 400, 300, 15_000
NOUNS = {
    "Crime": "Alibi Witness Ledger Verdict Inspector",
    "Fantasy": "Dragon Crown Spell Citadel Wyvern",
    "History": "Empire Treaty Dynasty Armada Republic",
    "Horror": "Cellar Crypt Séance Scarecrow Attic",
    "Nature": "Heron Glacier Orchard Estuary Meadow",
    "Poetry": "Sonnet Elegy Refrain Ballad Stanza",
    "Romance": "Fiancé Waltz Promise Café Bouquet",
    "Science fiction": "Orbit Android Nebula Colony Signal",
}
ADJECTIVES = "Amber Borrowed Crooked Distant Eleventh Folded Paper Restless Salted Unlit"
PLACES = "Arnwick Belmoor Calder Drémont Essory Fenholt Görlund Harrowby"
PUBLISHERS = ["Tallowmere", "Quillon House", "Brackwater", "Ninefold Press", "Little Tern"]
STUDENTS = 25
FILMS = [  # in five groups that tend to be liked together
    "Toy Story (1995); The Lion King (1994); Shrek (2001); Finding Nemo (2003); Frozen (2013); "
    "Spirited Away (2001)",
    "Star Wars (1977); The Matrix (1999); Inception (2010); Interstellar (2014); Avatar (2009); "
    "Jurassic Park (1993)",
    "Titanic (1997); La La Land (2016); Amélie (2001); Notting Hill (1999); Mamma Mia! (2008); "
    "Pride & Prejudice (2005)",
    "The Godfather (1972); Pulp Fiction (1994); Fight Club (1999); Parasite (2019); Joker (2019); "
    "The Dark Knight (2008)",
    "The Shining (1980); Get Out (2017); Alien (1979); Jaws (1975); Scream (1996); Psycho (1960)",
]


def book_club(seed: int = 0) -> dict[str, pd.DataFrame]:
    rng = np.random.default_rng(seed)
    genres = np.array(list(NOUNS))

    main = rng.integers(len(genres), size=BOOKS)
    second = np.where(rng.random(BOOKS) < 0.4, rng.integers(len(genres), size=BOOKS), main)
    titles: list[str] = []
    while len(titles) < BOOKS:
        words = ADJECTIVES, NOUNS[genres[main[len(titles)]]], PLACES
        title = "The {} {} of {}".format(*(rng.choice(choices.split()) for choices in words))
        if title not in titles:
            titles.append(title)
    numbers = rng.choice(10**8, BOOKS, replace=False)
    isbns = np.array([f"0{number:08}{rng.choice(list('0123456789X'))}" for number in numbers])
    labels = [", ".join(dict.fromkeys(genres[[a, b]])) for a, b in zip(main, second, strict=True)]

    # A reader likes the genre of their branch, some genres of their own, and a style of writing.
    branch, ages = rng.integers(4, size=READERS), rng.integers(16, 80, size=READERS)
    taste = rng.dirichlet(np.full(len(genres), 0.25), READERS)
    taste[np.arange(READERS), 2 * branch + (ages >= 45)] += 0.35
    style = rng.normal(size=(READERS, 3)) @ rng.normal(size=(3, BOOKS))
    liking = 2.5 * (taste[:, main] + taste[:, second]) + 0.45 * style

    # Fame falls off with rank, which gives the long tail. Readers pick what is famous or to taste.
    fame = -0.9 * np.log(rng.permutation(BOOKS) + 3)
    appetite = rng.lognormal(0, 0.5, READERS)
    shelves = np.maximum(8, (RATINGS * appetite / appetite.sum()).round())
    ranks = (-(liking + fame + rng.gumbel(size=liking.shape))).argsort().argsort()
    reader, book = np.nonzero(ranks < shelves[:, None])
    quality = rng.normal(0, 0.5, BOOKS)
    scores = 4.8 + liking[reader, book] + quality[book] + rng.normal(0, 1, len(book))
    days = rng.integers(700, size=len(book))

    names = np.array([f"R{number:03}" for number in range(1, READERS + 1)])
    ratings = pd.DataFrame(
        {"Reader": names[reader], "ISBN": isbns[book], "Rating": scores.round(), "Date": days}
    )
    # As in a real export, a few books are rated again, and some cells and rows are empty.
    again = ratings.sample(25, random_state=rng)
    again = again.assign(Rating=again["Rating"] - 1, Date=again["Date"] + 30)
    ratings.loc[rng.choice(len(ratings), 12, replace=False), "Rating"] = np.nan
    ratings = pd.concat([ratings, again]).sort_values("Date", kind="stable", ignore_index=True)
    ratings["Rating"] = ratings["Rating"].clip(1, 10).astype("Int64")
    dates = pd.Timestamp("2023-01-01") + pd.to_timedelta(ratings["Date"], unit="D")
    ratings["Date"] = dates.dt.strftime("%d.%m.%Y")
    ratings = ratings.reindex(sorted([*ratings.index, 3000.5, 7000.5, 11000.5]))

    branches = np.array(["Harbour", "Hillside", "Old Town", "Riverside"])
    books = pd.DataFrame({"ISBN": isbns, "Title": titles, "Genres": labels})
    # The large publishers have more of the famous books, and famous books are cheaper.
    size = (-fame + rng.normal(0, 0.7, BOOKS)).argsort().argsort() / BOOKS
    books["publisher"] = np.array(PUBLISHERS)[np.searchsorted([0.3, 0.55, 0.75, 0.9], size)]
    books["price"] = (rng.lognormal(2.3 + 0.6 * size, 0.3)).round() - 0.01
    return {
        "ratings": ratings,
        "books": books,
        "readers": pd.DataFrame({"Reader": names, "Age": ages, "Branch": branches[branch]}),
    }


def class_survey(seed: int = 0) -> pd.DataFrame:
    """Answers from 1 to 5 to one grid question, as Google Forms exports them."""
    rng = np.random.default_rng(seed)
    films = {film: group for group, line in enumerate(FILMS) for film in line.split("; ")}
    # Each student likes two of the groups, and has more often seen what is famous or to taste.
    taste = rng.permuted(np.tile([1.3, 1.0, -0.3, -0.8, -1.2], (STUDENTS, 1)), axis=1)
    liking = taste[:, list(films.values())]
    odds = 0.5 * liking + rng.normal(0, 0.7, len(films)) + rng.logistic(size=liking.shape)
    stars = 3.1 + liking + rng.normal(0, 0.3, len(films)) + rng.normal(0, 0.55, liking.shape)
    answers = np.where(odds > np.quantile(odds, 1 / 3), stars.round().clip(1, 5), np.nan)
    questions = [f"Rate the films that you have seen [{film}]" for film in films]
    survey = pd.DataFrame(answers, columns=questions).astype("Int64").sort_index(axis=1)
    seconds = np.sort(rng.integers(900, size=STUDENTS))
    sent = pd.Timestamp("2025-10-14 10:05") + pd.to_timedelta(seconds, unit="s")
    survey.insert(0, "Name", [f"Student {number:02}" for number in range(1, STUDENTS + 1)])
    survey.insert(0, "Timestamp", sent.strftime("%m/%d/%Y %H:%M:%S"))
    return survey


if __name__ == "__main__":
    for name, table in book_club().items():
        path = Path(__file__).with_name(f"{name}.csv")
        table.to_csv(
            path,
            sep=";",
            decimal=",",
            float_format="%.2f",
            index=False,
            encoding="utf-8-sig",
            lineterminator="\n",
        )
    class_survey().to_csv(Path(__file__).with_name("survey.csv"), index=False, lineterminator="\n")
