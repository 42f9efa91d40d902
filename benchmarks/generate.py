"""Large invented inputs, with tastes to learn and long tails of popularity and activity."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

TASTES = 20


def interactions(rng, users, items, pairs, skew, least):
    """Distinct (user, item) pairs, and whether each item is to its user's taste."""
    activity = rng.lognormal(0, 1, users)
    popularity = (np.arange(items) + 30.0) ** -skew
    user = np.concatenate([np.repeat(np.arange(users), least), rng.integers(users, size=items)])
    item = np.concatenate(
        [rng.choice(items, users * least, p=popularity / popularity.sum()), np.arange(items)]
    )
    keys = np.unique(user * items + item)  # every user and every item occurs
    while len(keys) < pairs:
        n = pairs - len(keys) + 100
        user = rng.choice(users, n, p=activity / activity.sum())
        item = rng.choice(items, n, p=popularity / popularity.sum())
        to_taste = np.minimum(item - item % TASTES + user % TASTES, items - 1)
        keys = np.union1d(keys, user * items + np.where(rng.random(n) < 0.4, to_taste, item))
    user, item = np.divmod(keys, items)
    return user, item, user % TASTES == item % TASTES


def ratings(folder, users, items, pairs, least, genres):
    """ratings.csv, and movies.csv if `genres`, in the layout of recent MovieLens sets."""
    rng = np.random.default_rng(0)
    user, item, liked = interactions(rng, users, items, pairs, 1.1, least)
    stars = np.clip(np.round(rng.normal(3.3 + liked, 1)), 1, 5)
    table = {"userId": user + 1, "movieId": item + 1, "rating": stars, "timestamp": 10**9 + item}
    csv.write_csv(pa.table(table), folder / "ratings.csv")
    if genres:
        labels = [
            "|".join({f"G{i % TASTES}", *(f"G{g}" for g in rng.integers(TASTES, size=i % 3))})
            for i in range(items)
        ]
        movies = {"movieId": range(1, items + 1), "title": [f"Film {i}" for i in range(items)]}
        pd.DataFrame(movies | {"genres": labels}).to_csv(folder / "movies.csv", index=False)


def listening_log(folder, users=992, artists=177_000, pairs=890_000, lines=19_150_000):
    """A log and profiles in the format of Last.fm-1K. Two artists in five have no id."""
    rng = np.random.default_rng(0)
    user, artist, liked = interactions(rng, users, artists, pairs, 1.0, 5)
    weight = rng.lognormal(liked, 1.6) * (artist + 30.0) ** -0.3
    plays = 1 + rng.multinomial(lines - len(user), weight / weight.sum())
    names = pa.array([f'Artist "{a}" ø' if a % 50 == 0 else f"Artist {a}" for a in range(artists)])
    ids = pa.array([f"{a:08x}-bd35-4e99-8624-24a6e15f133a" * (a % 5 < 3) for a in range(artists)])
    logins = pa.array([f"user_{u + 1:06}" for u in range(users)])
    track = "7369ec4f-b377-5683-86bd-f02897317103\tThe Title Of Some Track\n"
    with (folder / "userid-timestamp-artid-artname-traid-traname.tsv").open(
        "w", encoding="utf-8"
    ) as log:
        for rows in np.array_split(np.repeat(np.arange(len(user)), plays), 40):
            who, what = logins.take(user[rows]), artist[rows]
            columns = who, "2009-05-04T23:08:57Z", ids.take(what), names.take(what), track
            log.writelines(pc.binary_join_element_wise(*columns, "\t").to_pylist())
    profiles = {
        "#id": logins.to_pylist(),
        "gender": rng.choice(["m", "f", ""], users),
        "age": rng.choice(["", *map(str, range(15, 60))], users),
        "country": rng.choice([f"Country {c}" for c in range(40)], users),
        "registered": "Aug 13, 2006",
    }
    pd.DataFrame(profiles).to_csv(folder / "userid-profile.tsv", sep="\t", index=False)
