"""The helper library of a course on Pareto-efficient hybrid recommenders."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hybridlib import metrics, recommenders
    from hybridlib.data import Dataset, load
    from hybridlib.data.feedback import counts_to_ratings
    from hybridlib.errors import InputError
    from hybridlib.frontier import Frontier
    from hybridlib.hybrid import Hybrid
    from hybridlib.lists import Lists
    from hybridlib.objectives import minimise
    from hybridlib.reopening import load_frontier
    from hybridlib.study import Study
    from hybridlib.views import figures
    from hybridlib.views.panel import explore

# Each is imported on first use, so that `hybridlib --help` does not wait for Numba and plotly.
_HOMES = {
    "Dataset": "data",
    "Frontier": "frontier",
    "Hybrid": "hybrid",
    "InputError": "errors",
    "Study": "study",
    "counts_to_ratings": "data.feedback",
    "explore": "views.panel",
    "figures": "views.figures",
    "load": "data",
    "load_frontier": "reopening",
    "minimise": "objectives",
    "Lists": "lists",
    "metrics": "metrics",
    "recommenders": "recommenders",
    "data": "data",
    "exercises": "exercises",
    "objectives": "objectives",
    "search": "search",
    "views": "views",
}
__all__ = [
    "Dataset", "Frontier", "Hybrid", "InputError", "Lists", "Study", "counts_to_ratings",
    "explore", "figures", "load", "load_frontier", "metrics", "minimise", "recommenders",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'hybridlib' has no attribute {name!r}")
    module = import_module(f"hybridlib.{_HOMES[name]}")
    return module if _HOMES[name].endswith(name) else getattr(module, name)


def __dir__() -> list[str]:
    return __all__
