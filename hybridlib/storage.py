"""A frontier as one JSON file. docs/saved-frontiers.md describes the format."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hybridlib.data import NAMED_SETS, Dataset, load
from hybridlib.errors import InputError
from hybridlib.files import write_files
from hybridlib.frontier import HISTORY_COLUMNS, Frontier
from hybridlib.recommenders import Recommender
from hybridlib.settings import SearchSettings
from hybridlib.study import Study

FORMAT, VERSION = "hybridlib frontier", 1
TOLERANCE = 0.01  # another processor rounds differently, which swaps a few nearly tied items


def frontier_json(frontier: Frontier) -> str:
    study = frontier.study
    header = {
        "format": FORMAT,
        "version": VERSION,
        "data": {"name": study.data.name, "fingerprint": study.data.fingerprint},
        "seed": study.seed,
        "preset": study.preset,
        "settings": asdict(study.settings),
        "search": asdict(frontier.search),
        "recommenders": [name for name in study.recommenders if name in study.constituents],
        "evaluations": frontier.evaluations,
        "constituents": study.constituents,
    }
    rows = {
        "genes": frontier.genes.tolist(),
        "validation": frontier.validation.tolist(),
        "history": frontier.history.to_numpy(object).tolist(),
    }

    def dump(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False, default=lambda number: number.item())

    entries = [f'"{key}": {dump(value)}' for key, value in header.items()]
    entries += [f'"{key}": [\n' + ",\n".join(map(dump, each)) + "\n]" for key, each in rows.items()]
    return "{\n" + ",\n".join(entries) + "\n}\n"


def save_frontier(frontier: Frontier, path: str | PathLike) -> None:
    write_files({Path(path).expanduser(): frontier_json(frontier)})


def load_frontier(
    path: str | PathLike,
    data: Dataset | None = None,
    *,
    recommenders: Mapping[str, Recommender] | None = None,
    quiet: bool = False,
) -> Frontier:
    """Open a saved frontier. This trains the constituents again, but does not search.

    `data` is needed unless it was the sample or a named set, and `recommenders` if any were
    plugged in.
    """
    path = Path(path).expanduser()
    saved = _read(path)
    name = saved["data"]["name"]
    if data is None:
        if name not in ("sample", *NAMED_SETS):
            raise InputError(f"{path.name} was made from {name}: pass it, as data=hl.load(...).")
        data = load(name)
    if not isinstance(data, Dataset) or data.fingerprint != saved["data"]["fingerprint"]:
        raise InputError(
            f"{path.name} was made from other data: pass {name}, loaded with the same tables and "
            "arguments, or evolve a new frontier."
        )
    given = recommenders or {}
    for missing in (name for name in saved["recommenders"] if name not in given):
        raise InputError(
            f"{path.name} uses the plugged-in recommender {missing!r}: pass it, as "
            f"recommenders={{{missing!r}: ...}}."
        )
    own = {name: given[name] for name in saved["recommenders"]}
    study = Study(
        data, saved["seed"], saved["preset"], recommenders=own, quiet=quiet, **saved["settings"]
    )
    genes, validation = saved["genes"], saved["validation"]
    probes = np.unique(np.linspace(0, len(genes) - 1, 32).astype(int))
    tolerance = max(TOLERANCE, 2 / len(study.validation.split.users))
    if (
        list(study.constituents) != saved["constituents"]
        or np.abs(study.objectives(genes[probes]) - validation[probes]).max() > tolerance
    ):
        raise InputError(
            f"The constituents no longer give the figures in {path.name}: pass the recommenders "
            "that it was made with, or evolve a new frontier."
        )
    return Frontier(
        study, saved["search"], genes, validation, saved["history"], saved["evaluations"]
    )


def _read(path: Path) -> dict[str, Any]:
    try:
        saved = json.loads(path.read_bytes())
        if saved["format"] != FORMAT:
            raise ValueError
        if saved["version"] > VERSION:
            raise InputError(f"{path.name} was saved by a newer hybridlib: upgrade to open it.")
        n = len(saved["genes"])
        genes = np.array(saved["genes"], float).reshape(n, len(saved["constituents"]) + 1)
        validation = np.array(saved["validation"], float).reshape(n, 3)
        if n == 0 or not (np.abs(np.hstack([genes, validation])) <= 1).all():
            raise ValueError
        return {
            **{key: saved[key] for key in ("seed", "preset", "evaluations", "constituents")},
            "data": {key: saved["data"][key] for key in ("name", "fingerprint")},
            "settings": dict(saved["settings"]),
            "search": SearchSettings(**saved["search"]),
            "recommenders": list(saved["recommenders"]),
            "genes": genes,
            "validation": validation,
            "history": pd.DataFrame(saved["history"], columns=HISTORY_COLUMNS),
        }
    except OSError as error:
        raise InputError(f"Cannot open {path} ({error.strerror}): check the path.") from None
    except InputError:
        raise
    except (ValueError, KeyError, TypeError):
        raise InputError(
            f"{path.name} is not a whole saved frontier: use a file that frontier.save wrote."
        ) from None
