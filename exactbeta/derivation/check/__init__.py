"""Proving or refuting steps."""
