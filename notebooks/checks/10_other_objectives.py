"""The exercises of lesson 10."""

from dataclasses import dataclass

import numpy as np

from hybridlib import exercises as ex

GENRES = ["Comedy", "Drama", "Horror", "Music", "Musical"]


def genre_share(films, genre):
    return np.mean([film.split("|").count(genre) / len(film.split("|")) for film in films])


def some_films(rng):
    sizes = rng.integers(1, 5, rng.integers(1, 12))
    return ["|".join(rng.choice(GENRES, n, replace=False)) for n in sizes], str(rng.choice(GENRES))


ex.add(
    "10.1",
    "A genre's share",
    (
        'film.split("|") gives a film\'s genres.',
        "How much of its one vote does a film with three genres give to each? How many votes are "
        "there in all?",
    ),
    solution=genre_share,
    trials=[
        (["Comedy|Drama", "Comedy"], "Comedy"),
        (["Comedy|Drama|Horror", "Drama", "Horror"], "Comedy"),
        (["Musical", "Drama|Music"], "Music"),
    ],
    inputs=some_films,
    mistakes={
        "That is the share of films with the genre. Divide each vote.": lambda films, genre: (
            np.mean([genre in film.split("|") for film in films])
        ),
        "That gives each label a vote, and not each film.": lambda films, genre: genre_share(
            ["|".join(films)], genre
        ),
        "That is a number of votes. Make it a share.": lambda films, genre: (
            genre_share(films, genre) * len(films)
        ),
        "Compare whole names: Musical is not Music.": lambda films, genre: np.mean(
            [(genre in film) / len(film.split("|")) for film in films]
        ),
    },
)


def exposure_share(publishers, name, discount=0.85):
    attention = discount ** np.arange(publishers.shape[1])
    return np.mean((publishers == name) @ attention) / attention.sum()


def some_publishers(rng):
    names = ["Big", "Small", "Tiny"]
    return rng.choice(names, (rng.integers(1, 7), rng.integers(1, 21))), str(rng.choice(names))


ex.add(
    "10.2",
    "A publisher's exposure",
    (
        "The places of every list get the attention 1, 0.85, 0.85 ** 2, and so on.",
        "publishers == name marks the places to add up. What is the total over all the lists?",
    ),
    solution=exposure_share,
    trials=[(np.array([["Big", "Big"], ["Big", "Small"], ["Big", "Big"]]), "Small")],
    inputs=some_publishers,
    mistakes={
        "That counts all places alike.": lambda grid, name: exposure_share(grid, name, 1.0),
        "The first place gets the most attention.": lambda grid, name: exposure_share(
            grid[:, ::-1], name
        ),
        "Attention falls along each row, not down the columns.": lambda grid, name: exposure_share(
            grid.T, name
        ),
        "Divide by the attention of all the lists, not of one.": lambda grid, name: (
            exposure_share(grid, name) * len(grid)
        ),
        "That is the exposure itself. Make it a share.": lambda grid, name: np.sum(
            (grid == name) * 0.85 ** np.arange(grid.shape[1])
        ),
    },
)


@dataclass
class Priced:
    """As much of `hl.Lists` as the exercise needs."""

    prices: np.ndarray

    def values(self, column):
        return {"price": self.prices}[column]

    def __repr__(self):
        return "lists"


def highest_price(lists):
    return np.nanmax(lists.values("price")[:, :10], axis=1)


def some_prices(rng):
    prices = rng.integers(3, 40, (rng.integers(1, 7), 20)) - 0.01
    prices[rng.random(prices.shape) < 0.1] = np.nan
    return (Priced(prices),)


ex.add(
    "10.3",
    "Write an objective",
    (
        "The prices have a row for each list, and 20 columns. Which columns are the top ten?",
        "Many NumPy functions have a twin that ignores NaN, with nan at the start of its name.",
    ),
    solution=highest_price,
    trials=[(Priced(np.array([np.arange(1.0, 21), np.arange(30.0, 10, -1)])),)],
    inputs=some_prices,
    mistakes={
        "Look only at the first ten places.": lambda lists: np.nanmax(lists.prices, axis=1),
        "One missing price makes the whole result NaN.": lambda lists: lists.prices[:, :10].max(1),
        "Give a figure for each list, not for each place.": lambda lists: np.nanmax(
            lists.prices[:, :10], axis=0
        ),
        "Give a figure for each list, not one for all.": lambda lists: highest_price(lists).max(),
        "Return the price itself: hl.minimise sees to the sign.": lambda lists: (
            -highest_price(lists)
        ),
    },
)


def chance_of_dominating(m):
    return 0.5**m


ex.add(
    "10.4",
    "The chance of dominating",
    (
        "With one objective, how often is A the better point?",
        "A must win every one of m independent contests.",
    ),
    solution=chance_of_dominating,
    trials=[(m,) for m in (3, 1, 2, *range(4, 13))],
    mistakes={
        "That is the chance that either one dominates the other.": lambda m: 2 * 0.5**m,
        "That is the chance that A wins on at least one objective.": lambda m: 1 - 0.5**m,
        "That is the chance for a single objective.": lambda m: 0.5,
    },
)
