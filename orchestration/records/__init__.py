"""What is stored: events, games, runs and belief graphs. It runs no task and no player."""
