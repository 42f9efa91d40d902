"""Data sets: the bundled sample, the published sets by name, and a user's own tables."""

from hybridlib.data.dataset import Dataset
from hybridlib.data.layouts import NAMED_SETS, data_folder, is_available
from hybridlib.data.loader import load

__all__ = ["NAMED_SETS", "Dataset", "data_folder", "is_available", "load"]
