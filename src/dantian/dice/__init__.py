"""Kinds of draw, their distributions, and the dice language."""

from dantian.dice.draws import (
    MOST_DICE,
    MOST_SIDES,
    Dice,
    Draw,
    Faces,
    Hits,
    Pool,
    Sum,
    TooWide,
    successes_text,
)

__all__ = [
    "MOST_DICE",
    "MOST_SIDES",
    "Dice",
    "Draw",
    "Faces",
    "Hits",
    "Pool",
    "Sum",
    "TooWide",
    "successes_text",
]
