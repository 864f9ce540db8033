"""How the GM's words for effects are read: one text before use, and all that make no rule."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from dantian.engine import Block, Effect, Grid, Heading, Line, Table
from dantian.engine.effects.vocabulary import Vocabulary
from dantian.engine.effects_in_play.entering import (
    names_in,
    read_effects,
    remarks,
    remarks_on,
    vocabulary_of,
)
from dantian.engine.sheets import Record, key_of
from dantian.engine.world import World
from dantian.reading.spans import Span
from dantian.seat.view import View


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


class EffectReading(Struct):
    effects: tuple[Effect, ...]
    """What would be saved."""
    told: str
    unread: tuple[Span, ...]
    nearest: tuple[str, ...]


class Wording:
    def __init__(self, world: World) -> None:
        self._table: Table[Any] = Table(world)

    def vocabulary(self, bearer: str | None = None) -> Vocabulary:
        """The rolls, tags, scenes and stocks that an effect of this sheet's can name."""
        world = self._table.world
        sheet = world.get(world.locate([Record.section], bearer)) if bearer else None
        return vocabulary_of(self._table, sheet)

    def read(self, text: str, bearer: str | None = None) -> EffectReading:
        """What a text would come to. Nothing is saved."""
        kind, vocabulary = self._table.world.game.effect, self.vocabulary(bearer)
        effects = read_effects(vocabulary, [kind.parse(text)])
        said = [*remarks("", effects, vocabulary)]
        faulty = any(remark.fault for remark in said)
        sentences = kind.sentences(text, vocabulary) if faulty else ()
        return EffectReading(
            effects,
            " ".join(remark.told for remark in said),
            tuple(span for sentence in sentences for span in sentence.reading.unread),
            tuple(rule for remark in said for rule in remark.nearest),
        )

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
