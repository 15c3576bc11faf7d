"""Code completion that knows when to keep quiet."""
