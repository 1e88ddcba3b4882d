"""One space for images and texts, in which either finds the other."""
