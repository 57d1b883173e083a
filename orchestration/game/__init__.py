"""Playing one game: the referee, the seats, and setting a game up."""
