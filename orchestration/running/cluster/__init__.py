"""Playing a run's games on a Ray cluster. Ray is imported only once it is used."""
