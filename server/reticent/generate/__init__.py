"""The backends that write suggestions."""
