"""Observations, and the interest that they show."""
