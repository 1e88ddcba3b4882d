"""The living-room tracker: from a camera to attention observations."""
