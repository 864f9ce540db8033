"""Orders are logged with ids for the fighters' names, so that they outlast a renaming."""

import re
from contextlib import suppress
from typing import Annotated, Any, Final

from dantian.engine.schema.marks import Citing
from dantian.errors import Refused
from dantian.games.unending.combat.orders import vocabulary as known
from dantian.games.unending.combat.orders.filler import FILLER_WORDS
from dantian.games.unending.combat.orders.pairs import VERSUS, WITH
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist, Technique
from dantian.names import ID
from dantian.reading.names import known_names
from dantian.reading.words import Words

OWNER: Final = re.compile(rf"\s*({ID.pattern}|[^:;\n]+?)\s*:\s*(.*)", re.DOTALL)
"""Whose orders they are, and the orders."""


def unpinned(table: Table, text: str) -> str:
    return ID.sub(lambda id: table.find(Artist, id[0]).name, text)


def _pin(world: Any, text: str) -> str:
    with suppress(Refused):
        return str(world.id_of(world.locate([Artist.section], text)) or text)
    return text


def _pin_names(world: Any, text: str) -> str:
    """Only words that can be nothing but an artist's name are replaced."""
    if ID.search(text):
        pieces = re.split(f"({ID.pattern})", text)
        return "".join(p if ID.fullmatch(p) else _pin_names(world, p) for p in pieces)
    artists = list(world.records(Artist.section))
    people = known_names((artist.name for artist in artists), parts=True)
    held = (getattr(artist, field) for artist in artists for field in ("pills", "charms", "traits"))
    things = [each.name for some in held if isinstance(some, tuple) for each in some]
    rivals = (
        known_names(
            word
            for name in (*world.names(Technique.section), *things)
            for word in (name, *name.split())
        ),
        known.MARKS,
        FILLER_WORDS,
    )
    words, pinned, done = Words(text), "", 0
    while not words.done:
        start, length = words.at, words.length(people)
        rival = max(words.length(each) for each in rivals)
        typed = words.source(start, start + length)
        # A name of the trade, such as Archer, is told from the type by its capital.
        if length > rival and (not typed.islower() or typed in people.names.values()):
            name = words.take(people, "name")
            pinned += text[done : words.tokens[start].start] + _pin(world, str(name))
            done = words.tokens[words.at - 1].end
        else:
            words.at += max(rival, 1)
    return pinned + text[done:]


def _pin_tactic(world: Any, text: str) -> str:
    if (owned := OWNER.fullmatch(text)) and (owner := _pin(world, owned[1])) != owned[1]:
        return f"{owner}: {_pin_names(world, owned[2])}"
    return _pin_names(world, text)


def _pin_clash(world: Any, text: str) -> str:
    def pinned(half: str) -> str:
        name = WITH.split(half, maxsplit=1)[0]
        return _pin(world, name) + half[len(name) :]

    return " vs ".join(map(pinned, VERSUS.split(text)))


PINNED_TACTIC: Final = Citing(_pin_tactic, apart=True)
PINNED_NAMES: Final = Citing(_pin_names, apart=True)
Clashes = Annotated[tuple[str, ...], Citing(_pin_clash, apart=True)]
