"""Playing a stored game on from one turn, with one thing changed."""
