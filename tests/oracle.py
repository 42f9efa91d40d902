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


def top_list(scores, items, strength, table, n):
    """The best n of these items, after re-ranking the best 48. The earlier wins a tie."""
    order = [
        i for i in np.argsort(-scores, kind="stable") if items[i] >= 0 and scores[i] == scores[i]
    ]
    if strength == 0 or not order:
        return items[order[:n]].tolist()
    left, taken = order[:48], []
    low, spread = scores[left[-1]], scores[left[0]] - scores[left[-1]]
    while left and len(taken) < n:
        merit = (1 - strength) * (scores[left] - low) / (spread or 1)
        if taken:
            merit = merit + strength * table[np.ix_(items[left], items[taken])].mean(axis=1)
        taken.append(left.pop(int(np.argmax(merit.round(9)))))
    return items[(taken + order[48:])[:n]].tolist()


def z_scores(raw, seen):
    """Constituent × item, standardised over the items that are not seen."""
    unseen = np.delete(np.asarray(raw, float), seen, axis=1)
    return (raw - unseen.mean(axis=1, keepdims=True)) / unseen.std(axis=1, keepdims=True)


def candidates(scores, items, n):
    """The n items with the best rank under any constituent, in the order given."""
    ranks = np.argsort(np.argsort(-scores[:, items], kind="stable"))
    return items[np.sort(np.argsort(ranks.min(axis=0), kind="stable")[:n])]


def recall(listed, relevant, n):
    return len(set(listed[:n]) & set(relevant)) / len(relevant)


def ndcg(listed, relevant, n):
    gain = sum(1 / np.log2(k + 2) for k, item in enumerate(listed[:n]) if item in relevant)
    return gain / sum(1 / np.log2(k + 2) for k in range(min(n, len(relevant))))


def by_user(table):
    """Each user's items, in the table's order."""
    return table.groupby("user")["item"].agg(list).to_dict()


def dominates(a, b):
    return all(x >= y for x, y in zip(a, b, strict=True)) and tuple(a) != tuple(b)
