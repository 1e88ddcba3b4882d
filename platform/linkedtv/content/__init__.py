"""Items, chapters and their annotations."""
