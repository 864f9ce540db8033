"""Rosters and pasted sheets, read and written by the shapes of a game's sheets."""
