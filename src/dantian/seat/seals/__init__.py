"""Sealed dice as a seat sees them, and their proofs."""
