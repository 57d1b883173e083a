"""Experiments: grids of set-ups, what they would cost, and playing them into a run."""
