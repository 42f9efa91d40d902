"""The evolutionary search: SPEA2's selection, the variation operators, and the loop."""

from hybridlib.search import spea2

__all__ = ["spea2"]
