"""What a terminal shows: the live view, the human seat and tables of results."""
