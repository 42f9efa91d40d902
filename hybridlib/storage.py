"""A frontier as one JSON file. docs/saved-frontiers.md describes the format."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hybridlib.data.dataset import Dataset
from hybridlib.errors import InputError
from hybridlib.evaluation import Evaluation
from hybridlib.holdout import holdout_kind
from hybridlib.settings import PAPER_OBJECTIVES, SearchSettings

FORMAT, VERSION = "hybridlib frontier", 2
OWN = None  # stands for what only the user can supply: a table or a function


def to_json(evaluation: Evaluation, search: SearchSettings, **found: Any) -> str:
    data, settings = evaluation.data, dict(vars(evaluation.settings))
    kind = holdout_kind(settings["holdout"])
    if kind in ("dates", "given"):
        settings["holdout"] = OWN if kind == "given" else list(map(str, settings["holdout"]))
    if isinstance(settings["distance"], pd.DataFrame):
        settings["distance"] = OWN
    settings["objectives"] = {name: each.spec for name, each in evaluation.objectives.items()}
    header = {
        "format": FORMAT,
        "version": VERSION,
        "data": {"name": data.name, "fingerprint": data.fingerprint, "parts": describe(data)},
        "seed": evaluation.seed,
        "preset": evaluation.study.preset,
        "settings": settings,
        "minimised": [name for name, each in evaluation.objectives.items() if each.minimise],
        "search": asdict(search),
        "recommenders": [n for n in evaluation.recommenders if n in evaluation.constituents],
        "constituents": evaluation.constituents,
    }
    return json.dumps(header | found, default=lambda numbers: numbers.tolist()) + "\n"


def describe(data: Dataset) -> dict[str, Any]:
    """Counts and short digests, which tell what differs when the fingerprint does."""

    def digest(*columns: Any) -> str:
        parts = (
            "\n".join(map(str, c)).encode() if isinstance(c, list) else c.astype("<f8").tobytes()
            for c in columns
        )
        return hashlib.sha256(b"".join(parts)).hexdigest()[:12]

    def labels(column: pd.Series) -> list:
        return [sorted(each.split("|")) for each in column.tolist()]

    return {
        "feedback": data.feedback,
        "users": len(data.users),
        "items": len(data.items),
        "pairs": len(data.ratings),
        "ids": digest(data.users.index.tolist(), data.items.index.tolist()),
        "rated pairs": digest(*data.pairs),
        "values": digest(data.values),
        "genres": digest(labels(data.items["genres"])),
        "user attributes": digest(labels(data.users["attributes"])),
        "times": digest(np.empty(0) if data.times is None else data.times),
    }


def differences(saved: dict[str, Any], data: Dataset) -> str:
    """In words, or "" if this is the data that the file was made from."""
    then = saved["data"].get("parts", {})
    timed = saved["settings"].get("holdout") not in ("random", OWN)
    same = data.fingerprint == saved["data"]["fingerprint"]
    if same and not timed:
        return ""
    now = describe(data)
    changed = [k for k in now if then.get(k, now[k]) != now[k] and (timed or k != "times")]
    if counts := [key for key in changed if key in ("feedback", "users", "items", "pairs")]:
        return ", ".join(f"{key}: {then[key]} then, {now[key]} now" for key in counts)
    if changed:
        return f"the {' and the '.join(changed)} differ"
    return "" if same else "its ids, values or attributes differ; the file does not record which"


def read(path: Path) -> dict[str, Any]:
    """The file's contents, checked, and in the terms of the current version."""
    try:
        saved = json.loads(path.read_bytes())
        if saved["format"] != FORMAT:
            raise ValueError
        if saved["version"] > VERSION:
            raise InputError(f"{path.name} was saved by a newer hybridlib: upgrade to open it.")
        if saved["version"] == 1:
            objectives = dict(zip(PAPER_OBJECTIVES, PAPER_OBJECTIVES, strict=True))
            saved["settings"] |= {"holdout": "random", "objectives": objectives, "cutoff": 10}
            saved["minimised"] = []
        n, names = len(saved["genes"]), list(saved["settings"]["objectives"].keys())
        genes = np.array(saved["genes"], float).reshape(n, len(saved["constituents"]) + 1)
        validation = np.array(saved["validation"], float).reshape(n, len(names))
        if n == 0 or not np.isfinite(np.hstack([genes, validation])).all():
            raise ValueError
        return {
            **{key: saved[key] for key in ("seed", "preset", "evaluations", "settings")},
            **{key: list(saved[key]) for key in ("recommenders", "constituents", "minimised")},
            "data": saved["data"] | {key: saved["data"][key] for key in ("name", "fingerprint")},
            "search": SearchSettings(**saved["search"]),
            "genes": pd.DataFrame(genes, columns=[*saved["constituents"], "rerank"]),
            "validation": validation,
            "history": pd.DataFrame(saved["history"], columns=["first", "last", *names]),
        }
    except OSError as error:
        raise InputError(f"Cannot open {path} ({error.strerror}): check the path.") from None
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(
            f"{path.name} is not a whole saved frontier: use a file that frontier.save wrote."
        ) from None
