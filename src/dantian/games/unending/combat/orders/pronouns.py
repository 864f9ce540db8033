"""Whom "he", "she" and "they" mean in a fighter's orders. The text has to show it."""

from typing import Final

from dantian.games.unending.combat.moment import FOE
from dantian.games.unending.combat.orders import vocabulary as known
from dantian.games.unending.combat.orders.cast import Cast
from dantian.games.unending.combat.orders.topics import PRONOUNS
from dantian.reading.words import Words, phrases

_OTHER: Final = {"<he>": "<she>", "<she>": "<he>"}
_ORDERED = phrases("should | must | (needs|has|ought|is) to | yields | surrenders | concedes")
_BETWEEN = phrases(f"{known.WIELDS}|goes|leads|opens|for|with|out|takes|pops|swallows|a|an|the|own")
_ATTACKING = (
    "hit",
    "hitting",
    "attack",
    "blast",
    "hammer",
    "finish",
    "wear",
    "show",
    "give",
    "on",
    "at",
    "against",
)


def meanings(text: str, cast: Cast) -> dict[str, str]:
    """Each pronoun that the text gives to just one side: "" for the fighter, or `FOE`."""
    words, found = Words(text), dict[str, set[str]]()
    while not words.done:
        before, key = words.tokens[words.at - 1].key if words.at else "", words.key()
        if not (pronoun := words.take(PRONOUNS, "whose")):
            words.at += 1
        elif key in ("him", "them") and before in _ATTACKING:
            found.setdefault(pronoun, set()).add(FOE)
        elif (side := _side(words, cast)) is not None:
            found.setdefault(pronoun, set()).add(side)
    meant = {pronoun: sides.pop() for pronoun, sides in found.items() if len(sides) == 1}
    opposed = {_OTHER[p]: "" if side else FOE for p, side in meant.items() if p in _OTHER}
    return {p: side for p, side in opposed.items() if p not in found} | meant


def _side(words: Words, cast: Cast) -> str | None:
    """By what follows a pronoun: an order, a thing of the fighter's, or a pick of the foe's."""
    if words.length(_ORDERED):
        return ""
    words.skip(_BETWEEN)
    if words.length(known.PILLS):
        return ""
    start, own = words.at, words.take(cast.short_names, "name")
    words.back(start)
    if own:
        return None if own in cast.picks else ""
    return FOE if words.length(cast.answerable) else None
