"""An art or a technique has no sheet of its own, so whatever names it must follow by its words."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from dantian.engine import holding
from dantian.engine.effects_in_play import holding as effects
from dantian.engine.schema.references import Walker
from dantian.engine.schema.shapes import Shape, Text, fields_of
from dantian.engine.sheets import Record
from dantian.games.qi.rules import Table
from dantian.games.qi.sheets.abilities import Ability, Technique
from dantian.games.qi.terms import scope_word
from dantian.names import fold

R = TypeVar("R", bound=Record)


def _is_a_scope(shape: Shape) -> bool:
    return isinstance(shape, Text) and bool(shape.spelling and shape.spelling.spell is scope_word)


_SCOPES = Walker(_is_a_scope)


def renames(
    old: Sequence[Ability | Technique], new: Sequence[Ability | Technique]
) -> Iterator[tuple[str, str]]:
    """One that has gone was renamed if a new one of its kind has come with the same edit."""
    come = [each for each in new if not holding(old, each.name)]
    for gone in (each for each in old if not holding(new, each.name)):
        if heir := next((e for e in come if (type(e), e.kind) == (type(gone), gone.kind)), None):
            come.remove(heir)
            yield gone.name, heir.name


def following(table: Table, record: R, was: str, now: str) -> R:
    """The record with every modifier, scar and effect that bore on `was` bearing on `now`."""

    def respell(_: Shape, scope: str) -> str:
        return now if fold(scope) == fold(was) else scope

    followed: R = _SCOPES.respelled(fields_of(type(record)), record, respell)
    return effects.following(table, followed, was, now)
