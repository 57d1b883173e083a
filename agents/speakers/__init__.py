"""Speakers: step two of a turn."""
