"""A study whose every name would be markup or mathematics if it were not escaped."""

from dataclasses import replace
from functools import cache

import hybridlib as hl
from hybridlib.recommenders.popularity import top_pop
from tests.invented import invented_data

AWKWARD = "<b>Up</b> & $5 $6"


@cache
def awkward_frontier():
    data = invented_data(users=120, items=150)
    titles = [f'{AWKWARD} "{number}"' for number in range(len(data.items))]
    data = replace(
        data,
        name=AWKWARD,
        items=data.items.assign(title=titles, genres=data.items["genres"].replace("", AWKWARD)),
    )
    study = hl.Study(
        data,
        negatives=80,
        constituents=["WIKNN", "WUKNN"],
        recommenders={AWKWARD: top_pop},
        quiet=True,
    )
    return study.evolve(5, population=30)
