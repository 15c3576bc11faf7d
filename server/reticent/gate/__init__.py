"""Whether to skip, hide or show."""
