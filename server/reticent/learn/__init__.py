"""Fitting and evaluating gates."""
