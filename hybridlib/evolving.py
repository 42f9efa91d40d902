"""Run a search on a study's validation cases, and turn its record into a frontier."""

from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from hybridlib.frontier import HISTORY_COLUMNS, Frontier
from hybridlib.machine import progress
from hybridlib.search import loop
from hybridlib.search.operators import Bounds, make_toolbox
from hybridlib.settings import SearchSettings

if TYPE_CHECKING:
    from hybridlib.study import Study


def free_genes(study: "Study", search: SearchSettings) -> tuple[list[int], Bounds]:
    """The positions of the genes that a search may change, and their bounds."""
    allowed = study.hybrid(dict.fromkeys(search.constituents or study.constituents, 1.0))
    free = np.flatnonzero(allowed.genes()).tolist()
    bounds = [(-1.0 if search.signed else 0.0, 1.0)] * len(free)
    if search.rerank:
        return [*free, len(study.constituents)], [*bounds, (0.0, 1.0)]
    return free, bounds


def evolve_frontier(study: "Study", search: SearchSettings, toolbox: Any = None) -> Frontier:
    free, bounds = free_genes(study, search)

    def in_full(genomes: np.ndarray) -> np.ndarray:
        genes = np.zeros((len(genomes), len(study.constituents) + 1))
        genes[:, free] = genomes
        return genes

    def measure(genomes: np.ndarray) -> np.ndarray:
        return study.validation.objectives(in_full(genomes))

    alone = np.eye(len(free) - search.rerank, len(free))
    record = loop.Record(floor=search.floor * measure(alone)[:, 0].max())
    # A search that starts from the constituents themselves is never worse than they are.
    founders = alone.tolist() if search.operators == "smooth" else []
    toolbox = toolbox or make_toolbox(bounds, search)
    steps = loop.evolve(toolbox, measure, bounds, search.population, founders, record)
    total = search.generations + 1
    try:
        with loop.seeded(study.seed), progress("Evolving", total, study.quiet) as bar:
            for _ in islice(steps, total):
                bar.update()
    except KeyboardInterrupt:
        if record.generations < 0:
            raise
        print(f"Interrupted: this is the frontier after {record.generations} generations.")

    genomes, lives = record.frontiers()
    history = pd.DataFrame(lives, columns=HISTORY_COLUMNS)
    final = np.flatnonzero(lives[:, 1] == record.generations)
    final = final[np.argsort(-lives[final, 2], kind="stable")]
    return Frontier(
        study,
        replace(search, generations=record.generations),
        in_full(genomes[final]),
        lives[final, 2:],
        history.astype({"first": int, "last": int}),
        len(record.measured),
    )
