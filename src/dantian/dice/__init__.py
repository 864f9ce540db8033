"""Kinds of draw, their distributions, and the dice language."""

from dantian.dice.budget import TooWide
from dantian.dice.draws import (
    MOST_DICE,
    MOST_SIDES,
    Dice,
    Draw,
    Faces,
    Hits,
    Pool,
    Sum,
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
