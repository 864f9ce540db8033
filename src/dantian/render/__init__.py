"""Blocks as text, posts, spreadsheets and pictures. No rule lives here."""
