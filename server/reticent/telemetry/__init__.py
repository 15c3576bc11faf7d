"""What was decided, and what the user did about it."""
