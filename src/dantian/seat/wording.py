"""The campaign's words that make no rule, and giving them one."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from dantian.engine import Block, Effect, Grid, Heading, Line, Table
from dantian.engine.effects_in_play.entering import (
    names_in,
    remarks_on,
)
from dantian.engine.effects_in_play.holding import effects_in, with_effects
from dantian.engine.schema.plain import plain
from dantian.engine.schema.shapes import fields_of
from dantian.engine.sheets import Record, key_of
from dantian.engine.world import World
from dantian.errors import Unknown
from dantian.seat.requests import Play
from dantian.seat.view import View
from dantian.sheets.edits import edit_between


class Ruleless(Struct):
    """A text that looks like an effect, and does nothing or only a part of what it says."""

    id: str
    sheet: str
    holder: str
    words: str
    fault: str
    nearest: tuple[str, ...]


class RulelessView(View, kw_only=True):
    """Every text in the campaign that makes no rule."""

    texts: list[Ruleless]


class Wording:
    def __init__(self, world: World) -> None:
        self._table: Table[Any] = Table(world)

    def _record(self, id: str) -> Record:
        world = self._table.world
        record = world.get(world.locate([Record.section], id))
        assert record
        return record

    def as_saved(self, id: str, words: str) -> str:
        """The effects that a sheet has in these words, one to a line."""
        effects = effects_in(self._table, self._record(id))
        return "\n".join(dict.fromkeys(e.spelling for e in effects if _says(e, words)))

    def reworded(self, id: str, words: str, lines: Sequence[str]) -> Play:
        """The edit that puts other effects in the place of those."""
        world, old = self._table.world, self._record(id)
        kind = world.game.effect

        def change(effects: Sequence[Effect]) -> Sequence[Effect]:
            at = next((n for n, each in enumerate(effects) if _says(each, words)), None)
            if at is None:
                return effects
            rest = (each for each in effects[at:] if not _says(each, words))
            return [*effects[:at], *map(kind.parse, lines), *rest]

        if not self.as_saved(id, words):
            raise Unknown("Those words are no longer on the sheet.")
        new = with_effects(kind, fields_of(type(old)), old, change)
        return Play("edit", edit_between(world, old, *(plain(r, exact=True) for r in (old, new))))

    def ruleless(self) -> RulelessView:
        table, names = self._table, names_in(self._table)
        texts = [
            Ruleless(
                table.world.id_of(key := key_of(record)) or "",
                key[1] or key[0],
                each.holder,
                each.words,
                each.fault,
                each.nearest,
            )
            for record in table.world.records(Record.section)
            for each in remarks_on(table, record, names)
            if each.fault
        ]
        return RulelessView(texts=texts).shown_by(lambda: _listed(texts))


def _says(effect: Effect, words: str) -> bool:
    return (effect.words or str(effect)) == words


def _listed(texts: list[Ruleless]) -> Iterator[Block]:
    if not texts:
        yield Line("Everything that looks like an effect has its rule.")
        return
    yield Heading("Words with no rule")
    for text in texts:
        where = text.sheet if text.holder == text.sheet else f"{text.sheet}, {text.holder}"
        rows = [("Words", text.words), ("No rule", text.fault)]
        rows += [("Nearest", rule) for rule in text.nearest]
        yield Grid((where, ""), tuple(rows))
    yield Line('To give one a rule, write it as "WORDS => RULE". Put mere story in double quotes.')
