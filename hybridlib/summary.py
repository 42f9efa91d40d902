"""What a study says about itself: how it measures, and what it had to adjust."""

import numpy as np

from hybridlib.evaluation import Evaluation
from hybridlib.holdout import holdout_kind, probe_share


def lines(evaluation: Evaluation) -> list[str]:
    settings = evaluation.settings
    validation, test = (scored.split for scored in evaluation.splits.values())
    held_out = {
        "random": "{share:.1%} of the ratings for each split, at random",
        "time": "each user's latest {share:.1%} for the test, and as many before for validation",
        "dates": "from {dates[0]} for validation, and from {dates[1]} for the test",
        "given": "the given pairs",
    }[holdout_kind(settings.holdout)]
    share = probe_share(evaluation.data, settings)
    counts = f"{len(validation.users):,} for validation and {len(test.users):,} for test"
    choices = int(np.median(test.choices))
    lists = f"Sampled cases: {counts}, each one relevant item among {choices:,} candidates"
    if not settings.sampled:
        filled = np.count_nonzero(evaluation["validation"].candidates.items >= 0, axis=1)
        lists = (
            f"Lists: one a user, {counts}, each from {min(int(np.median(filled)), choices):,} "
            f"candidates among {choices:,} unseen items"
        )
    return [
        "Held out: " + held_out.format(share=share, dates=settings.holdout),
        lists + " (medians)" * bool(np.ptp(test.choices)),
        f"Relevant: {validation.relevant.nnz:,} and {test.relevant.nnz:,} held-out items; guessing "
        f"gives a {evaluation.recall.metric} of {test.chance(test.cutoff):.2g}",
        *_newcomers(evaluation),
        f"Objectives: {', '.join(each.label for each in evaluation.objectives.values())}",
        f"Constituents: {', '.join(evaluation.constituents)}",
    ]


def notes(evaluation: Evaluation) -> tuple[str, ...]:
    settings, test = evaluation.settings, evaluation["test"].split
    fewest, negatives = int(test.choices.min()) - 1, settings.negatives
    distance = settings.distance if isinstance(settings.distance, str) else "own"
    no_attributes = distance == "attributes" and evaluation.data.item_attributes is None
    applies = {
        f"Some users have fewer than {negatives} unrated items, so their targets are ranked among "
        f"all there are (as few as {fewest:,}).": isinstance(negatives, int) and fewest < negatives,
        f"The figures are means over a sample of {settings.max_users:,} users (max_users).": (
            negatives is None and len(test.users) == settings.max_users
        ),
        f"There are few items to choose from, so accuracy looks at the top {test.cutoff} and lists "
        f"have {test.length} places.": settings.cutoff == "auto" and test.cutoff < 10,
        "EILD uses the paper's similarity, so a higher figure means a more uniform list.": (
            distance == "similarity"
        ),
        "Without item attributes that differ, diversity compares items' audiences, so novelty and "
        "diversity move together.": distance == "audience" or no_attributes,
    }
    found = (note for note, wanted in applies.items() if wanted)
    return (*evaluation.notes, *found, *(f"{line}." for line in _newcomers(evaluation)))


def _newcomers(evaluation: Evaluation) -> list[str]:
    splits = (scored.split for scored in evaluation.splits.values())
    new = [np.sum(np.diff(s.train.stars.indptr)[s.users] == 0) for s in splits]
    line = "With no history, so given popular items: {:,} users in validation, {:,} in the test"
    return [line.format(*new)] if any(new) and not evaluation.settings.sampled else []
