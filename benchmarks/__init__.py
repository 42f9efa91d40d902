"""Measurements of speed and quality. Run each with `uv run python -m benchmarks.NAME`."""
