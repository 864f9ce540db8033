"""How typed values are read from what people write, and turned back into plain data."""
