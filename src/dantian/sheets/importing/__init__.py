"""Bringing in sheets files, rosters and pasted pages, by the shapes of a game's sheets."""
