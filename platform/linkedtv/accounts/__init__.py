"""Who the callers and viewers are, and what they agreed to."""
