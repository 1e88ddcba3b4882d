"""A viewer's rights over their data: history, export, reset and erasure."""
