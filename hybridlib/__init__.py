"""The helper library of a course on Pareto-efficient hybrid recommenders."""

import lazy_loader

# Each name in __init__.pyi is imported on first use, so reading data does not wait for Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
