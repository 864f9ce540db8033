"""What is asked for, and what is remembered of it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from msgspec import Struct, structs

from dantian.engine.audience import EVERYONE, Audience, Viewer, both
from dantian.engine.blocks import Block, Folded, Line, Roll, rolls_in
from dantian.engine.choices import Question
from dantian.engine.house import HouseRules
from dantian.engine.plain import differences, plain
from dantian.engine.sheets import Key, Record, Sheet, State
from dantian.engine.table import Table
from dantian.engine.veil import VEILED, known_to


class Call(Struct, frozen=True, omit_defaults=True):
    """One command: an action's id, its arguments as typed, and the options of every action."""

    action: str
    args: dict[str, Any] = {}
    dice: str | None = None
    totals: str | None = None
    seed: int | None = None
    choose: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    """House rules for this call, each as KEY=VALUE."""
    note: str = ""
    secret: bool = False
    line: int = 0
    """Where it stands in its script."""

    @property
    def brings_dice(self) -> bool:
        return (self.dice, self.totals, self.seed) != (None, None, None)

    def without_dice(self) -> Call:
        return structs.replace(self, dice=None, totals=None, seed=None)


class Change(Struct, frozen=True):
    """One value that an action changed. A field of "" is a whole sheet, added or removed."""

    who: str
    field: str
    before: Any
    after: Any
    to: Audience = EVERYONE
    told: bool = False
    """It is a detail of a fight or a round, which the report's own lines tell better."""


class Report(Struct, frozen=True, kw_only=True, omit_defaults=True):
    call: Call
    title: str
    blocks: tuple[Block, ...] = ()
    result: dict[str, Any] = {}
    changes: tuple[Change, ...] = ()
    to: Audience = EVERYONE
    concealed: dict[str, Audience] = {}
    pretence: dict[str, Any] = {}
    answers: tuple[str, ...] = ()
    question: Question | None = None
    """What the action stopped to ask, if it did."""
    waiting: str = ""
    """The id that answers the question."""
    dropped: tuple[Roll, ...] = ()
    """Whole rolls that an amendment no longer needed."""

    @property
    def rolls(self) -> list[Roll]:
        return list(rolls_in(self.blocks))

    def as_heard(self, viewer: Viewer | None) -> Report | None:
        """The report with everything that the viewer may not know taken out."""
        if viewer is None:
            return self
        changes = tuple(_public(change) for change in self.changes if viewer.hears(change.to))
        if not viewer.hears(self.to):
            aloud = [block for block in self.blocks if isinstance(block, Line) and block.aloud]
            if self.call.secret or not (overheard := tuple(heard(aloud, viewer))):
                return None
            return Report(
                call=Call("meanwhile"), title="Meanwhile", blocks=overheard, changes=changes
            )
        result = {
            field: value
            if viewer.hears(self.concealed.get(field, EVERYONE))
            else self.pretence[field]
            for field, value in self.result.items()
            if viewer.hears(self.concealed.get(field, EVERYONE)) or field in self.pretence
        }
        return Report(
            call=Call(self.call.action, rules=self.call.rules, note=self.call.note),
            title=self.title,
            blocks=tuple(heard(self.blocks, viewer)),
            result=result,
            changes=changes,
            question=self.question,
            waiting=self.waiting,
            dropped=tuple(_public(r) for r in self.dropped if viewer.hears(r.to)),
        )


def _public(item: Any) -> Any:
    # Who else knows a thing can be a secret too.
    return structs.replace(item, to=EVERYONE)


def heard(blocks: Iterable[Block], viewer: Viewer | None) -> Iterator[Block]:
    for block in blocks:
        if viewer is None:
            yield block
        elif viewer.hears(block.to) and isinstance(block, Folded):
            yield Folded(block.summary, tuple(heard(block.blocks, viewer)))
        elif viewer.hears(block.to):
            yield _public(block)


def values_of(table: Table[Any], record: Record) -> dict[str, Any]:
    """A record's fields with its derived values laid over them."""
    fields = {field: held for field, held in structs.asdict(record).items() if held is not VEILED}
    values: dict[str, Any] = plain(fields) | plain(record.derived(table))
    return values


def changes_between(before: Table[Any], after: Table[Any], keys: Iterable[Key]) -> Iterator[Change]:
    for key in keys:
        old, new = before.world.get(key), after.world.get(key)
        who = key[1] or key[0]
        if old and new:
            yield from _field_changes(who, {before: old, after: new})
        elif isinstance(sheet := old or new, Sheet):
            to = sheet.seen_by(before if old else after)
            yield Change(who, "", old and sheet.noun(), new and sheet.noun(), to)


def _field_changes(who: str, records: Mapping[Table[Any], Record]) -> Iterator[Change]:
    scene = all(isinstance(r, State) and not isinstance(r, HouseRules) for r in records.values())
    old, new = (values_of(table, record) for table, record in records.items())
    for field in {**old, **new}:
        if old.get(field) != new.get(field):
            to = both(*(known_to(table, record, field) for table, record in records.items()))
            for path, was, now in differences(old.get(field), new.get(field), field):
                counts = isinstance(was, int) and isinstance(now, int)
                yield Change(who, path, was, now, to, told=scene and not counts)
