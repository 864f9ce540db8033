"""Sheets in and out, how they are laid out, and the actions that all games share."""
