"""Bayes' rule on mixtures of atoms and slabs."""
