"""From profiles to scores and reasons."""
