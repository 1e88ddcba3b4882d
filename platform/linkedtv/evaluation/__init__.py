"""Measure recommendations against the stored history."""
