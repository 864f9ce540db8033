"""The moves that are legal now, found by trying the rules."""
