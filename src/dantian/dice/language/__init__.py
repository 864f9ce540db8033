"""The dice language: one expression can be rolled, read out in words, and given odds."""

from dantian.dice.language.parser import parse
from dantian.dice.language.tree import Expression

__all__ = ["Expression", "parse"]
