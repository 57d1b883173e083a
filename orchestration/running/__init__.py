"""Playing many games into a run, on this machine or on a Ray cluster."""
