"""The evolutionary search: SPEA2's selection, the variation operators, and the loop."""
