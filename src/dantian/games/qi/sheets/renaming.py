"""An art or a technique has no sheet of its own, so whatever names it must follow by its words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from msgspec import structs

from dantian.engine import Character, holding
from dantian.engine.homebrew import Ongoing
from dantian.engine.schema.references import Walker
from dantian.engine.schema.shapes import Shape, Spelled, Text, fields_of
from dantian.engine.sheets import Record, Scene
from dantian.games.qi.effects import Effect
from dantian.games.qi.sheets.abilities import Ability, Technique
from dantian.games.qi.terms import scope_word
from dantian.names import fold

R = TypeVar("R", bound=Record)


def _can_name_an_art(shape: Shape) -> bool:
    if isinstance(shape, Text) and shape.spelling:
        return shape.spelling.spell is scope_word
    return isinstance(shape, Spelled) and shape.notation is Effect


_MENTIONS = Walker(_can_name_an_art)


def renames(
    old: Sequence[Ability | Technique], new: Sequence[Ability | Technique]
) -> Iterator[tuple[str, str]]:
    """One that has gone was renamed if a new one of its kind has come with the same edit."""
    come = [each for each in new if not holding(old, each.name)]
    for gone in (each for each in old if not holding(new, each.name)):
        if heir := next((e for e in come if (type(e), e.kind) == (type(gone), gone.kind)), None):
            come.remove(heir)
            yield gone.name, heir.name


def following(record: R, was: str, now: str) -> R:
    """The record with every modifier, scar and effect that bore on `was` bearing on `now`."""

    def word(text: str) -> str:
        return now if fold(text) == fold(was) else text

    def effect(each: Effect) -> Effect:
        return replace(each, on=tuple(map(word, each.on)))

    def respell(_: Shape, held: str | Effect) -> str | Effect:
        return word(held) if isinstance(held, str) else effect(held)

    def laid(each: Ongoing) -> Ongoing:
        effects = map(effect, map(Effect.parse, each.effects))
        return structs.replace(each, effects=tuple(map(str, effects)))

    followed: R = _MENTIONS.respelled(fields_of(type(record)), record, respell)
    if isinstance(followed, Scene):
        return structs.replace(followed, conditions=tuple(map(laid, followed.conditions)))
    if isinstance(followed, Character):
        return structs.replace(followed, ongoing=tuple(map(laid, followed.ongoing)))
    return followed
