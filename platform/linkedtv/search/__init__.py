"""Search by words and concepts, and related content."""
