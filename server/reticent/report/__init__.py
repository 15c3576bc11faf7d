"""One page on what the gate did for the user."""
