"""Sheets, entries and the log as one viewer may read them, in blocks and in JSON."""
