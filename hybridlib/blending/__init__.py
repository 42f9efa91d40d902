"""From the constituents' scores to a hybrid's ranked lists and their metrics."""
