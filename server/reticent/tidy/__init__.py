"""Filters for bad model output."""
