"""Reasons and chatter among orders. They are passed over, and the read-back lists them.

A remark has to show itself: by a word such as "because", or by telling how things are. One that
holds anything that could belong to an order is no remark, and so is left unread.
"""

from typing import Final

from dantian.games.unending.combat.orders import vocabulary as known
from dantian.games.unending.combat.orders.cast import Cast
from dantian.reading.words import Words

REMARK: Final = "remark"
_ENDS = ("", ".", "!", ";", ")", "-", "…")
_SETS_OFF = (*_ENDS, "(")


def remark_length(words: Words, cast: Cast, after_deed: bool) -> int:
    """How many of the next words are a remark; 0 if they are none."""
    if marker := words.length(known.REASONS):
        return _extent(words, cast, marker, names=True)
    if marker := words.length(known.PURPOSES):
        return _extent(words, cast, marker, names=False) if after_deed else 0
    before = words.tokens[words.at - 1].key if words.at else ""
    if before not in _SETS_OFF and not (before == "," and after_deed):
        return 0
    names = (cast.short_names, cast.answerable, cast.people, known.SUBJECTS)
    owner = 1 if words.key() in ("the", "his", "her", "our", "their") else 0
    subject = max(
        owner + words.length(each, owner) if words.length(each, owner) else 0 for each in names
    )
    subject = max(subject, words.length(known.SUBJECTS))
    if not subject or not words.length(known.STATEMENT, subject):
        return 0
    length = _extent(words, cast, subject, names=True)
    concludes = "so" in (words.key(length), words.key(length + 1))
    if not (concludes or words.key(length) in _ENDS or (words.key(length) == "," and after_deed)):
        return 0
    # "Bolt is our opener" may be an order in words that are not known; "Bolt costs 5" is not.
    harmless = concludes or words.length(known.NAMES_A_FACT, subject)
    mentions = any(_mentions(words, cast, ahead) for ahead in range(length))
    return length if harmless or not mentions else 0


def _extent(words: Words, cast: Cast, length: int, *, names: bool) -> int:
    """The words up to the end of the clause, or 0 if they may be part of an order."""
    while (key := words.key(length)) not in (*_ENDS, ",", "?", ":", "->", "so"):
        if key == "and" and _order_follows(words, cast, length + 1):
            break
        named = words.length(cast.short_names, length) or words.length(cast.answerable, length)
        if words.length(known.ORDERING, length) or (named and not names):
            return 0
        length += 1
    return length


def _order_follows(words: Words, cast: Cast, ahead: int) -> bool:
    while words.key(ahead) not in (*_ENDS, ","):
        if _mentions(words, cast, ahead) or words.length(known.ORDERING, ahead):
            return True
        ahead += 1
    return False


def _mentions(words: Words, cast: Cast, ahead: int) -> bool:
    own = (cast.short_names, cast.whole_names, known.PILLS, known.STYLES)
    deed = known.MARKS.find([words.key(ahead + n) for n in range(6)], 0)
    quits = deed is not None and deed[1] in (known.Mark.YIELD, known.Mark.TARGET)
    return quits or any(words.length(each, ahead) for each in own)
