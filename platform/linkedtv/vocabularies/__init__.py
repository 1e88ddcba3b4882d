"""Import other vocabularies, and map them to ours."""
