"""From the constituents' scores to lists: candidates, the blend, and the re-ranking."""
