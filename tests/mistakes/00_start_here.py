"""Answers to lesson 0's exercises, in the form that test_exercises.py describes."""

WRONG = [("0.1", "falls", "rises", "nothing to choose")]

RIGHT = []

EQUIVALENT = {}
