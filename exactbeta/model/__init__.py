"""Priors, Bayes' rule and the questions that a distribution answers."""
