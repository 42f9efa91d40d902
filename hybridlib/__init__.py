"""The helper library of a course on Pareto-efficient hybrid recommenders."""

from hybridlib import metrics
from hybridlib.data import Dataset, load
from hybridlib.errors import InputError
from hybridlib.frontier import Frontier
from hybridlib.hybrid import Hybrid
from hybridlib.study import Study

__all__ = ["Dataset", "Frontier", "Hybrid", "InputError", "Study", "load", "metrics"]
