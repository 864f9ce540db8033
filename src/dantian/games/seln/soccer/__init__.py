"""Floran Soccer: the saved match, the steps of a round, and the ways of deciding them."""
