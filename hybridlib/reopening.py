"""Opens a saved frontier: the same study again, with the saved weights. See lesson 8."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from hybridlib import storage
from hybridlib.data import NAMED_SETS, Dataset, load
from hybridlib.errors import InputError
from hybridlib.frontier import Frontier
from hybridlib.objectives import Objective, built_in, resolve
from hybridlib.study import Study

TOLERANCE = 0.002  # another processor rounds differently, which swaps a few nearly tied items


def load_frontier(
    path: str | PathLike,
    data: Dataset | None = None,
    *,
    recommenders: Mapping[str, Any] | None = None,
    objectives: Any = (),
    holdout: Any = None,
    distance: Any = None,
    other_data: bool = False,
    quiet: bool = False,
) -> Frontier:
    """Open a saved frontier. This trains the constituents again, but does not search.

    A file holds no ratings and no code. So pass `data`, unless it was the sample or a named set,
    and any `recommenders`, `objectives`, `holdout` tables or `distance` table of your own.
    `other_data=True` measures the saved weights on data that has changed.
    """
    path = Path(path).expanduser()
    saved = storage.read(path)
    name, settings = saved["data"]["name"], saved["settings"]
    if data is None and name in ("sample", *NAMED_SETS):
        data = load(name)
    if not isinstance(data, Dataset):
        raise InputError(f"{path.name} was made from {name}: pass it, as data=hl.load(...).")
    if (differences := storage.differences(saved, data)) and not other_data:
        raise InputError(
            f"{path.name} was made from other data ({differences}): pass {name} as it was loaded "
            "then, or add other_data=True to measure the saved weights on this data."
        )

    def supplied(given: Any, argument: str, name: str = "") -> Any:
        if (value := (given or {}).get(name) if name else given) is None:
            what, example = (repr(name), f"{{{name!r}: ...}}") if name else (argument, "...")
            raise InputError(f"{path.name} uses your own {what}: pass it, as {argument}={example}.")
        return value

    own = {n: supplied(recommenders, "recommenders", n) for n in saved["recommenders"]}
    for key, value in {"holdout": holdout, "distance": distance}.items():
        if settings[key] is storage.OWN:
            settings[key] = supplied(value, key)
    functions = resolve(objectives, partial(built_in, data, 10, False))
    for n, spec in settings["objectives"].items():
        if spec is storage.OWN:
            function = supplied(functions, "objectives", n).function
            settings["objectives"][n] = Objective(function, minimise=n in saved["minimised"])
    study = Study(data, saved["seed"], saved["preset"], recommenders=own, quiet=quiet, **settings)
    return _measured(study, saved, path.name)


def _measured(study: Study, saved: dict[str, Any], file: str) -> Frontier:
    """With the saved figures if the constituents still give them, and otherwise with new ones."""
    if lost := [name for name in saved["constituents"] if name not in study.constituents]:
        raise InputError(f"{file} uses {lost[0]}, which fails on this data: pass the original.")
    genes, points = study.evaluation.as_genes(saved["genes"]), saved["validation"]
    record = saved["history"], saved["evaluations"]
    frontier = Frontier(study.evaluation, saved["search"], genes, points, *record)

    probes = np.unique(np.linspace(0, len(genes) - 1, 32).astype(int))
    gaps = np.abs(study.objectives(genes[probes]) - points[probes])
    if (gaps <= TOLERANCE * np.abs(points).max(axis=0)).all():
        return frontier
    note = (
        f"The constituents no longer give the figures in {file}, so its weights were measured "
        "again. A recommender with no seed, other data or other library versions can do that."
    )
    print(note)
    return replace(frontier, validation=study.objectives(genes), notes=(note,))
