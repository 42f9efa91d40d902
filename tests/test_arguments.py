"""Whatever is passed where a number or a choice belongs, the error names the argument."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import hybridlib as hl
from hybridlib.errors import Numbers, require

NEVER = ["lots", np.nan, -np.inf, np.inf, 1j, Decimal(2), pd.NA, [1], np.ones(2), pd.Series([1])]
STUDY = ["seed", "preset", "probe", "negatives", "candidates", "min_raters", "max_users", "cutoff"]
SEARCH = ["generations", "population", "signed", "rerank", "floor", "operators", "seed"]


@pytest.mark.parametrize("value", NEVER, ids=repr)
def test_nonsense_is_refused_by_name(small_data, small_study, value):
    frontier, hybrid = small_study.rival(), small_study.hybrid("EASE")
    calls = [
        (lambda **given: hl.Study(small_data, **given), [*STUDY, "distance", "picks"]),
        (small_study.evolve, SEARCH),
        (frontier.select, ["rule", "max_recall_loss", "min_novelty", "accuracy"]),
        (lambda **given: small_study.hybrid({"EASE": 1}, **given), ["rerank"]),
        (lambda **given: small_study.hybrid(given), ["EASE"]),
        (hybrid.recommend_all, ["n"]),
        (hybrid.objectives, ["split"]),
        (small_study.best_constituent, ["objective"]),
    ]
    for call, names in calls:
        for name in names:
            with pytest.raises(hl.InputError, match=f"{name}( priority)? must be .*, not "):
                call(**{name: value})


def test_a_range_holds_its_ends_and_numpy_numbers():
    shares, counts = Numbers(0, 1), Numbers(4, whole=True)
    assert all(each in shares for each in (0, 1.0, np.float32(0.5)))
    assert not any(each in shares for each in (-1e-9, 1 + 1e-9))
    assert all(each in counts for each in (4, np.uint8(200), 10**30))
    assert not any(each in counts for each in (3, 4.5))
    assert True not in Numbers(0, whole=True)


def test_the_message_lists_every_choice():
    with pytest.raises(hl.InputError) as refusal:
        require("n", 0, Numbers(1, whole=True), "all", None)
    assert str(refusal.value) == "n must be a whole number from 1 up, 'all' or None, not 0."
