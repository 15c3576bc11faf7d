"""How carefully suggestions are read."""
