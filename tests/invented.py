"""Small invented ratings, with tastes to learn and a long tail."""

import numpy as np
import pandas as pd

import hybridlib as hl


def invented_tables(users=200, items=300, each=30, seed=0):
    rng, rng2 = np.random.default_rng(seed), np.random.default_rng([seed, 1])
    tastes, traits = rng.normal(size=(users, 4)), rng.normal(size=(items, 4))
    appeal = tastes @ traits.T
    odds = appeal - np.log(np.arange(items) + 5) + rng.gumbel(size=appeal.shape)
    sizes = rng.integers(each // 3, each * 5 // 3, users)
    rows = [(u, i) for u in range(users) for i in np.argsort(-odds[u])[: sizes[u]]]
    user, item = np.array(rows).T
    stars = np.clip(np.round(2.8 + 0.4 * appeal[user, item] + rng.normal(size=len(user))), 1, 5)
    ratings = pd.DataFrame({"user": user + 1, "item": item + 1001, "rating": stars})
    # Each user rates in an order of their own, a few at a time, from a starting day of their own.
    order = np.concatenate([rng2.permutation(size) for size in sizes])
    ratings["timestamp"] = 10**9 + 86_400 * (rng2.integers(60, size=users)[user] + order // 2)
    genres = ["|".join("ABCD"[k] for k in np.flatnonzero(row > 0.3)) for row in traits]
    titles = [f"Film {i} ({1950 + i % 60})" for i in range(items)]
    item_table = pd.DataFrame({"item": np.arange(items) + 1001, "title": titles, "genres": genres})
    user_table = pd.DataFrame({"user": np.arange(users) + 1})
    user_table["region"] = np.where(tastes[:, 0] > 0, "north", "south")
    user_table["occupation"] = rng.choice(["cook", "nurse", "pilot"], users)
    item_table["publisher"] = rng.choice(["Oak", "Elm", "Ash"], items, p=[0.6, 0.3, 0.1])
    item_table["price"] = rng.integers(5, 50, items) + 0.5
    return ratings, item_table, user_table


def invented_data(**size):
    ratings, items, users = invented_tables(**size)
    return hl.load(ratings, items=items, users=users)
