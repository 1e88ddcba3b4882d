"""Running an installation: metrics, logs, progress and diagnosis."""
