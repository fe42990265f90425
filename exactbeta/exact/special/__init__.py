"""Special functions in ball arithmetic."""
