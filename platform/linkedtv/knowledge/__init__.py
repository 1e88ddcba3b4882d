"""What is known about entities and concepts."""
