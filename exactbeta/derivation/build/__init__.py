"""Writing the steps of a worked solution."""
