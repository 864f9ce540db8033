"""dantian: a rules engine and game master's table."""
