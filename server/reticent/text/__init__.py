"""Documents, positions and syntax."""
