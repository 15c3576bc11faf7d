"""Simulated typing, through the real engine."""
