"""Persuasion: win a listener over by choosing what to tell. The rules are in `task`."""
