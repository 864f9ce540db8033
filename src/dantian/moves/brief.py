"""A move in a few words."""

import re

from dantian.engine.move import Move
from dantian.moves.values import whose
from dantian.names import CITED, listed
from dantian.numbers import counted

_MOST_NAMED = 5


def in_brief(move: Move) -> str:
    """A move's line in a list: its roll, and its outcomes by name or by number."""
    outcomes = move.outcomes
    if len(outcomes) <= _MOST_NAMED and all(each.name for each in outcomes):
        told = listed((each.name for each in outcomes), "or")
    else:
        told = counted(len(outcomes), "outcome")
    return f"{in_words(move.roll)}: {told}" if move.roll else told


def in_words(text: str) -> str:
    """An expression, with "the target's iron" for "@{target.iron}"."""

    def name(cited: re.Match[str]) -> str:
        of_target, name = whose(cited[1])
        return f"the target's {name}" if of_target else name

    return re.sub(r"\bvs (?=[<>≤≥])", "", CITED.sub(name, text))
