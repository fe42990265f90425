"""Comparing hypotheses, and comparing several proportions."""
