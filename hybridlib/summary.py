"""What a study says about itself: how it measures, and what it had to adjust."""

import numpy as np

from hybridlib.evaluation import Evaluation
from hybridlib.holdout import holdout_kind, probe_share


def lines(evaluation: Evaluation) -> list[str]:
    settings, (validation, test) = evaluation.settings, evaluation.splits.values()
    kind, share = holdout_kind(settings.holdout), probe_share(evaluation.data, settings)
    held_out = {
        "random": f"{share:.1%} of the ratings for each split, at random",
        "time": f"each user's latest {share:.1%} for the test, and as many before for validation",
        "dates": "from {} for validation, and from {} for the test".format(*settings.holdout)
        if kind == "dates"
        else "",
        "given": "the given pairs",
    }[kind]
    counts = (
        f"{len(validation.split.users):,} for validation and {len(test.split.users):,} for test"
    )
    choices = int(np.median(test.split.choices))
    if settings.sampled:
        lists = f"Sampled cases: {counts}, each one relevant item among {choices:,} candidates"
    else:
        filled = int(np.median(np.count_nonzero(validation.candidates.items >= 0, axis=1)))
        lists = (
            f"Lists: one a user, {counts}, each from {filled:,} candidates among {choices:,} "
            "unseen items"
        )
    varies = " (medians)" * bool(np.ptp(test.split.choices))
    return [
        f"Held out: {held_out}",
        lists + varies,
        f"Relevant: {validation.split.relevant.nnz:,} and {test.split.relevant.nnz:,} held-out items; "
        f"guessing gives a {evaluation.recall.metric} of {test.split.chance(evaluation.cutoff):.3f}",
        *_newcomers(evaluation),
        f"Objectives: {', '.join(each.label for each in evaluation.objectives.values())}",
        f"Constituents: {', '.join(evaluation.constituents)}",
    ]


def notes(evaluation: Evaluation) -> tuple[str, ...]:
    found, settings, test = list(evaluation.notes), evaluation.settings, evaluation["test"].split
    fewest = int(test.choices.min()) - 1
    if isinstance(settings.negatives, int) and fewest < settings.negatives:
        found.append(
            f"Some users have fewer than {settings.negatives:,} unrated items, so their targets are "
            f"ranked among all there are (as few as {fewest:,})."
        )
    if not settings.sampled and len(test.users) == settings.max_users:
        found.append(
            f"The figures are means over a sample of {settings.max_users:,} users (max_users)."
        )
    if settings.cutoff == "auto" and evaluation.cutoff < 10:
        found.append(
            f"There are few items to choose from, so accuracy looks at the top {evaluation.cutoff} "
            f"and lists have {test.length} places."
        )
    if evaluation.similarity:
        found.append(
            "EILD uses the paper's similarity, so a higher figure means a more uniform list."
        )
    elif isinstance(settings.distance, str) and (
        settings.distance == "audience" or evaluation.data.item_attributes is None
    ):
        found.append(
            "Without item attributes that differ, diversity compares items' audiences, so novelty "
            "and diversity move together."
        )
    return (*found, *(f"{line}." for line in _newcomers(evaluation)))


def _newcomers(evaluation: Evaluation) -> list[str]:
    splits = [scored.split for scored in evaluation.splits.values()]
    new = [np.count_nonzero(np.diff(s.train.stars.indptr)[np.unique(s.users)] == 0) for s in splits]
    if evaluation.settings.sampled or not any(new):
        return []
    return [
        f"Users with no history, who get the most popular items: {new[0]:,} in validation and {new[1]:,} in the test"
    ]
