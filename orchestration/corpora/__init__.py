"""Recorded dialogues: fetching them, loading them, and marking a mind on them."""
