"""What differs between two moments of a campaign, and who may know it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from msgspec import Struct, structs

from dantian.engine.audience import EVERYONE, GM, Audience, both
from dantian.engine.house import HouseRules
from dantian.engine.prose import reworded
from dantian.engine.schema.plain import differences, listed_fields, plain
from dantian.engine.sheets import Character, Record, Scene, Sheet, State, known_to
from dantian.engine.table import Table
from dantian.engine.unseen import without
from dantian.engine.veil import VEILED
from dantian.engine.world import World


class Change(Struct, frozen=True, omit_defaults=True):
    """One value that an action changed. A field of "" is a whole sheet, added or removed."""

    who: str
    field: str
    before: Any
    after: Any
    to: Audience = EVERYONE
    told: bool = False
    """It is a detail of a fight or a round, which the report's own lines tell better."""
    id: str = ""


def linked_change(change: Change, link: Callable[[str], str]) -> Change:
    """A change names its own sheet by its id, and a rename is of names and not of sheets."""
    if change.field == "name":
        return change
    return structs.replace(reworded(change, link), who=change.who)


def _values_of(table: Table[Any], record: Record) -> dict[str, Any]:
    """A record's fields with its derived values laid over them."""
    fields = {field: held for field, held in listed_fields(record).items() if held is not VEILED}
    return {**fields, **record.derived(table)}


def changed_ids(before: World, after: World) -> list[str]:
    """The saved records that differ."""
    old, new, kinds = before.rows, after.rows, before.game.kinds
    differ = [id for id, row in new.items() if row is not old.get(id) and row != old.get(id)]
    differ += [id for id in old if id not in new]
    return [id for id in differ if (new.get(id) or old[id]).section in kinds]


def changes_between(before: World, after: World) -> Iterator[Change]:
    """The changes from one saved world to another."""
    ids = changed_ids(before, after)
    old, new = before.rows, after.rows
    renamed = {
        id: old[id] for id in ids if id in old and id in new and old[id].name != new[id].name
    }
    if renamed:
        # Under the new names, whatever only refers to a renamed sheet is unchanged.
        relabelled = {id: structs.replace(row, name=new[id].name) for id, row in renamed.items()}
        before = World(before.game, {**old, **relabelled})
    tables: list[Table[Any]] = [Table(before), Table(after)]
    for id in ids:
        was, now = _record(before, id), _record(after, id)
        if isinstance(now, Sheet) and id in renamed:
            assert was
            seen = both(now.seen_by(tables[1]), was.seen_by(tables[0]))
            to = GM if now.alias or _out_of_sight(now) else seen
            yield Change(now.name, "name", renamed[id].name, now.name, to, id=id)
        if was and now:
            yield from _field_changes(id, zip(tables, (was, now), strict=True))
        elif isinstance(sheet := was or now, Sheet):
            to = sheet.seen_by(tables[0] if was else tables[1])
            to = GM if _out_of_sight(sheet) else to
            yield Change(sheet.name, "", was and sheet.noun(), now and sheet.noun(), to, id=id)


def _out_of_sight(sheet: Sheet) -> bool:
    return sheet.unmet or (isinstance(sheet, Character) and sheet.mask is not None)


def _record(world: World, id: str) -> Record | None:
    return world.get(key) if (key := world.key_with(id)) else None


def _field_changes(id: str, moments: Iterable[tuple[Table[Any], Record]]) -> Iterator[Change]:
    moments = list(moments)
    record = moments[1][1]
    who = record.name if isinstance(record, Sheet) else record.section
    in_play = isinstance(record, State) and not isinstance(record, HouseRules | Scene)
    out_of_sight = isinstance(record, Sheet) and _out_of_sight(record)
    unseen = {n for _, each in moments if isinstance(each, Sheet | Scene) for n in each.unseen}
    old, new = (_values_of(*moment) for moment in moments)
    if unseen and "tags" in old:
        # Tags change as one list, which must not show those that players do not know of.
        for values in (old, new):
            values["tags"] = without(values["tags"], unseen)
    for field in {**old, **new}:
        if old.get(field) != new.get(field):
            to = both(*(known_to(*moment, field) for moment in moments))
            for path, was, now in differences(plain(old.get(field)), plain(new.get(field)), field):
                counts = isinstance(was, int) and isinstance(now, int)
                secret = out_of_sight or any(f"{path}.".startswith(f"{field}.{n}.") for n in unseen)
                yield Change(who, path, was, now, GM if secret else to, in_play and not counts, id)
