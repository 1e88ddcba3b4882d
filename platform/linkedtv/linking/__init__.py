"""From text to entity mentions."""
