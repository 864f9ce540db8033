"""Moves and tables of the GM's own: what their parts mean, and whether they fit together."""
