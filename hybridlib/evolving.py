"""Three ways to a frontier: the search, a grid of two knobs, and any rows of genes."""

from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from hybridlib.errors import InputError
from hybridlib.evaluation import USEFUL, Evaluation
from hybridlib.frontier import Frontier
from hybridlib.hybrid import Hybrid
from hybridlib.runtime import progress
from hybridlib.search import loop
from hybridlib.search.operators import Bounds, make_toolbox
from hybridlib.settings import SearchSettings


def free_genes(evaluation: Evaluation, search: SearchSettings) -> tuple[list[int], Bounds]:
    """The positions of the genes that a search may change, and their bounds."""
    allowed = Hybrid(evaluation, dict.fromkeys(search.constituents or evaluation.constituents, 1.0))
    free = np.flatnonzero(allowed.genes()).tolist()
    bounds = [(-1.0 if search.signed else 0.0, 1.0)] * len(free)
    if search.rerank:
        return [*free, len(evaluation.constituents)], [*bounds, (0.0, 1.0)]
    return free, bounds


def evolve(evaluation: Evaluation, search: SearchSettings, toolbox: Any = None) -> Frontier:
    """Search on validation. See lesson 4."""
    free, bounds = free_genes(evaluation, search)

    def in_full(genomes: np.ndarray) -> np.ndarray:
        genes = np.zeros((len(genomes), len(evaluation.constituents) + 1))
        genes[:, free] = genomes
        return genes

    weights = len(free) - search.rerank
    record = loop.Record(search.floor * evaluation.recalls.iloc[free[:weights]].max())
    # A search that starts from the constituents themselves is never worse than they are.
    initial = np.eye(weights, len(free)).tolist() if search.operators == "smooth" else []
    steps = loop.evolve(
        toolbox or make_toolbox(bounds, search),
        lambda genomes: _measure(evaluation, in_full(genomes)),
        bounds,
        search.population,
        initial,
        record,
        int(evaluation.seed if search.seed is None else search.seed),
    )
    try:
        with progress("Evolving", search.generations + 1, evaluation.quiet) as bar:
            for _ in islice(steps, search.generations + 1):
                bar.update()
    except KeyboardInterrupt:
        if record.generations < 0:
            raise
        print(f"Interrupted: this is the frontier after {record.generations} generations.")
    return _frontier(evaluation, search, record, in_full)


def of_genes(evaluation: Evaluation, genes: np.ndarray, floor: float = 0.0) -> Frontier:
    """Those of these hybrids that no other dominates on validation."""
    if len(genes) == 0:
        raise InputError("A frontier needs at least one row of genes.")
    rows = zip(genes.tolist(), _measure(evaluation, genes).tolist(), strict=True)
    measured = {tuple(genome): (0.0, *point) for genome, point in rows}
    record = loop.Record(floor * evaluation.recalls.max(), measured, generations=0)
    signed, rerank = bool((genes < 0).any()), bool(genes[:, -1].any())
    search = SearchSettings(0, signed=signed, rerank=rerank, floor=floor)
    return _frontier(evaluation, search, record)


def rival(evaluation: Evaluation) -> Frontier:
    """The most accurate constituent with two knobs on a grid: popularity, and re-ranking."""
    names = evaluation.constituents
    if "TopPop" not in names:
        raise InputError('The rival turns popularity up and down: add "TopPop" to constituents.')
    popularity, rerank = np.meshgrid(np.arange(-15, 6) / 10, np.arange(11) / 10)
    genes = np.zeros((rerank.size, len(names) + 1))
    genes[:, names.index("TopPop")], genes[:, -1] = popularity.ravel(), rerank.ravel()
    genes[:, names.index(evaluation.best_constituent())] += 1
    return of_genes(evaluation, genes, USEFUL)


def _measure(evaluation: Evaluation, genes: np.ndarray) -> np.ndarray:
    """Recall, for the floor, and then the objectives, turned so that more is better."""
    wanted = list(evaluation.objectives.values())
    wanted += [] if evaluation.recall in wanted else [evaluation.recall]
    points = evaluation.measure(genes, "validation", wanted)
    recalls, signs = points[:, wanted.index(evaluation.recall)], evaluation.signs
    return np.column_stack([recalls, points[:, : len(signs)] * signs])


def _frontier(
    evaluation: Evaluation, search: SearchSettings, record: loop.Record, in_full: Any = np.asarray
) -> Frontier:
    genomes, history = record.frontiers()
    final = np.flatnonzero(history[:, 1] == record.generations)
    final = final[np.argsort(-history[final, 2], kind="stable")]
    history[:, 2:] *= evaluation.signs
    table = pd.DataFrame(history, columns=["first", "last", *evaluation.objectives])
    return Frontier(
        evaluation,
        replace(search, generations=record.generations),
        in_full(genomes[final]),
        history[final, 2:],
        table.astype({"first": int, "last": int}),
        len(record.measured),
    )
