"""Answers on arrays, in floats."""
