"""Minds: step one of a turn."""
