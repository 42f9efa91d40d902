"""One small table of ratings, and a user who does what a message says."""

import re

import numpy as np
import pandas as pd
import pytest

from hybridlib.data import load
from hybridlib.errors import InputError

_rng = np.random.default_rng(1)
CLUB = pd.DataFrame(
    [(u, i) for u in range(1, 41) for i in sorted(_rng.choice(30, 15, replace=False) + 101)],
    columns=["user", "item"],
).assign(rating=_rng.choice([1, 2, 3, 4, 5], 600, p=[0.1, 0.1, 0.2, 0.35, 0.25]))
TITLES = pd.DataFrame({"item": range(101, 131), "title": [f"Tale {n}" for n in range(30)]})


def triples(table):
    table = getattr(table, "ratings", table)
    return sorted((str(u), str(i), float(r)) for u, i, r in table.itertuples(index=False))


def advice(text):
    """The first argument that a message offers, or the first few if it joins them by commas."""
    offer = re.search(r'\w+="[^"]*"(, (?!rows)\w+="[^"]*")*', str(text))[0]
    return dict(re.findall(r'(\w+)="([^"]*)"', offer))


def advised(source, match=None, **arguments):
    """The data after one refusal, whose advice is followed."""
    with pytest.raises(InputError, match=match) as refusal:
        load(source, **arguments)
    return load(source, **arguments | advice(refusal.value))
