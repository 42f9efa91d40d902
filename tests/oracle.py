"""The slow, obvious versions, written from the definitions. They share no code with hybridlib."""

import numpy as np


def epc(popularity):
    discounts = [0.85**k for k in range(len(popularity))]
    return sum(d * (1 - p) for d, p in zip(discounts, popularity, strict=True)) / sum(discounts)


def eild(distances):
    n, total = len(distances), 0.0
    for k in range(n if n > 1 else 0):
        weights = {j: 0.85 ** (max(1, j - k) - 1) for j in range(n) if j != k}
        total += (
            0.85**k * sum(w * distances[k][j] for j, w in weights.items()) / sum(weights.values())
        )
    return total / sum(0.85**k for k in range(n))


def cosines(sets):
    norms = np.sqrt(sets.sum(axis=1))
    return (sets @ sets.T) / np.maximum(np.outer(norms, norms), 1)


def distance_table(train, kind):
    """Dense items × items."""
    if kind == "similarity":
        sets = train.stars.toarray().T >= 4
    elif kind == "attributes" and train.item_attributes is not None:
        sets = train.item_attributes.toarray()
    else:
        sets = train.seen.toarray().T
    table = cosines(sets.astype(float))
    table = table if kind == "similarity" else 1 - table
    known = sets.any(axis=1)
    inner = table[np.ix_(known, known)]
    table[~known] = table[:, ~known] = (inner.sum() - inner.trace()) / (inner.size - len(inner))
    return table


def top_list(scores, lottery, items, strength, table, n):
    """Positions of the best n candidates, after re-ranking the best 48."""
    order = [i for i in np.lexsort((-lottery, -scores)) if items[i] >= 0]
    if strength == 0:
        return order[:n]
    left, taken = order[:48], []
    low, spread = scores[left[-1]], scores[left[0]] - scores[left[-1]]
    while left and len(taken) < n:
        merit = (1 - strength) * (scores[left] - low) / (spread or 1)
        if taken:
            merit = merit + strength * table[np.ix_(items[left], items[taken])].mean(axis=1)
        taken.append(left.pop(int(np.argmax(merit.round(9)))))
    return (taken + order[48:])[:n]


def outcomes(arena, genes, table):
    """Case × (rank, EPC, EILD) for one hybrid."""
    cases, rows = arena.cases, []
    for c, items in enumerate(cases.items):
        scores = genes[:-1] @ np.nan_to_num(cases.scores[c]).astype(float)
        top = items[top_list(scores, cases.lottery[c], items, genes[-1], table, 20)]
        rank = [*top.tolist(), *[None] * (20 - len(top)), arena.split.targets[c]].index(
            arena.split.targets[c]
        )
        rows.append(
            (rank + 1, epc(arena.split.train.popularity[top]), eild(table[np.ix_(top, top)]))
        )
    return np.array(rows)


def dominates(a, b):
    return all(x >= y for x, y in zip(a, b, strict=True)) and tuple(a) != tuple(b)
