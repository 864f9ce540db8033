"""A move's roll as a GM would say it: "2d6 + Grit", or "1d100 <= Lockpicking"."""

import re
from typing import Final

from msgspec import structs

from dantian.dice.language import parse
from dantian.dice.language.tree import FUNCTIONS
from dantian.engine.move import Move
from dantian.errors import Refused
from dantian.moves.values import filled
from dantian.names import fold

VERDICTS: Final = ("success", "failure")

_WORD = r"(?!vs\b)[^\W\d][\w'’.]*"
_NO_NAME = rf"d[\d%(]|df\b|(?:{'|'.join(FUNCTIONS)})\s*\("
_NAME = re.compile(
    rf"""@\{{[^{{}}]*\}} | \[[^\]]*\] | \#.*
    | (?P<before> (?:^|[-+*/(,<>=≤≥]|\bvs\b\.?) \s*) (?!{_NO_NAME})
      (?P<name> {_WORD} (?:\ {_WORD})* )""",
    re.IGNORECASE | re.VERBOSE,
)
_COMPARED = re.compile(r"([^<>=≤≥#]+?)\s*([<>]=?|[≤≥])\s*([^<>=≤≥]+)")
_POOL = re.compile(r"(?!1?d)\S+d\d+", re.IGNORECASE)
_VERSUS = re.compile(r"\bvs\b", re.IGNORECASE)


def spelled_out(move: Move) -> Move:
    """The move with its rolls in the dice language."""
    roll = _cited(move.roll)
    judged = any(fold(outcome.on) in VERDICTS for outcome in move.outcomes)
    if (compared := _COMPARED.fullmatch(roll)) and not has_target(roll):
        dice, sign, target = compared.groups()
        # "5d10 >= 7" counts dice. Only its outcomes show that "3d6 <= 12" does not.
        pool = _POOL.fullmatch(dice)
        if (judged and sign[0] in "<≤") or (not pool and (judged or roll != move.roll)):
            roll = f"{dice} vs {sign} {target}"
    return structs.replace(move, roll=roll, beats=tuple(map(_cited, move.beats)))


def has_target(roll: str) -> bool:
    return bool(_VERSUS.search(roll))


def _cited(text: str) -> str:
    """With @{} round each name that stands where a number should. A comment is left alone."""
    try:
        parse(filled(text, lambda _: 2))
    except Refused:
        return _NAME.sub(lambda m: f"{m['before']}@{{{m['name']}}}" if m["name"] else m[0], text)
    return text
