"""The GM's hand. Edits are actions like any other, so they are logged, undone and scripted."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Annotated, Any

from msgspec import Meta, structs

from dantian.campaign import document, paths
from dantian.campaign.views.sheet import change_text
from dantian.engine import ANYONE, EVERYONE, GM, Character, HouseRules, Sheet, Table, action
from dantian.engine.game import About, Waiting
from dantian.engine.plain import plain
from dantian.engine.report import Change, changes_between
from dantian.engine.shapes import Text, fields_of, trusting
from dantian.engine.sheets import Key, Record, key_of
from dantian.engine.world import World
from dantian.errors import Illegal, Invalid, Refused
from dantian.names import match, same

Words = Annotated[tuple[str, ...], Meta(min_length=1)]
_MOST_LISTED = 12


@action(by=ANYONE)
def note(table: Table[Any], text: Words) -> None:
    """Add narration to the log and the next post.

    Args:
        text: What happened.

    Example:
        "Elder Wu stops the duel."
    """
    if not (told := Text().read(" ".join(text), trusting)):
        raise Invalid("The note is empty.")
    table.title("Note")
    table.say(told)


@action()
def add(table: Table[Any], kind: str, name: str, fields: tuple[str, ...] = ()) -> None:
    """Add a sheet.

    Args:
        kind: The kind of sheet, such as artist or wonder.
        name: Its name.
        fields: Its values, each as FIELD=VALUE.

    Example:
        wonder "Silence Over All" aspects=sound rating=500
    """
    before, game = table.world.fork(), table.world.game
    kinds = {sheet.noun(): sheet for sheet in game.sheets.values()}
    sheet = game.sheets[s] if (s := same(kind, game.sheets)) else kinds[match(kind, kinds, "kind")]
    values, shape = {"name": name}, fields_of(sheet)
    try:
        for text in _assignments(fields):
            paths.assign(values, shape, text)
        added = table.add(shape.read(values, partial(table.world.lookup, prefix=False)))
    except Invalid as error:
        raise error.within(name) from None
    _finish(table, before, f"The GM adds {added.name}", [key_of(added)])


@action()
def set_(table: Table[Any], name: str, fields: Words) -> None:
    """Change any values of a sheet.

    A field is a dotted path. `+=` and `-=` adjust a number, or add to and take from a list.

    Args:
        name: The sheet, or a part of the campaign such as its clock.
        fields: FIELD VALUE, or any number of FIELD=VALUE.

    Example:
        "Zi Chen" drive 0.8
        "Zi Chen" skills.Cycling.level+=1 attuned=water,wood
    """
    before, record = table.world.fork(), paths.record_at(table.world, name)
    lookup = partial(table.world.lookup, prefix=False)
    try:
        changed = paths.edited(record, _assignments(fields), lookup)
    except Refused as error:
        raise error.within(_called(record)) from None
    _replace(table, record, changed)
    _finish(table, before, f"The GM edits {_called(changed)}", [key_of(changed)])


@action()
def write(table: Table[Any], section: str, values: object, *, was: str | None = None) -> None:
    """Save a whole sheet, as a form gives it. Keys that are left out go back to their defaults.

    Args:
        section: The kind of record, as a sheets file names it.
        values: All its keys.
        was: The name of the sheet that it replaces.
    """
    before, game = table.world.fork(), table.world.game
    sections = [each for each in game.kinds if each != Waiting.section]
    kind = game.kinds[match(section, sections, "kind of sheet", prefix=False)]
    record = fields_of(kind).read(values, partial(table.world.lookup, prefix=False))
    old = table.get(kind, was) if was and issubclass(kind, Sheet) else None
    if isinstance(record, Sheet) and old is None:
        table.add(record)
    else:
        _replace(table, old or record, record)
    verb = "adds" if isinstance(record, Sheet) and old is None else "edits"
    _finish(table, before, f"The GM {verb} {_called(record)}", [key_of(record)])


@action()
def remove(table: Table[Any], name: str, field: str | None = None) -> None:
    """Remove a sheet, or one entry or value of it.

    Args:
        name: The sheet.
        field: The dotted path of what to drop. Without it the whole sheet goes.

    Example:
        "Stone Tortoise"
        "Zi Chen" "pills.Ember Pearl"
    """
    before, record = table.world.fork(), paths.record_at(table.world, name)
    if field is not None:
        values, shape = plain(record, exact=True), fields_of(type(record))
        paths.discard(values, shape, field)
        table.save(shape.read(values, table.world.lookup))
        _finish(table, before, f"The GM edits {_called(record)}", [key_of(record)])
        return
    if not isinstance(record, Sheet):
        raise Illegal(f"A campaign always has its {record.section}. Name the field to reset.")
    record.leave(table)
    table.remove(record)

    def unless_removed(sections: Sequence[str], text: str) -> str:
        if text == record.name and record.section in sections:
            raise Illegal(f'This still names "{text}". Change it first.')
        return text

    document.reread(table, unless_removed)
    _finish(table, before, f"The GM removes {record.name}", [key_of(record)])


@action()
def import_(table: Table[Any], sheets: object, *, update: bool = False) -> None:
    """Add the sheets of a file to the campaign.

    Args:
        sheets: The text of the file.
        update: Change sheets that exist. Keys that the file leaves out keep their values.
    """
    before, parsed = table.world.fork(), document.parse(str(sheets))
    if "game" in parsed and (game := document.game_of(parsed)).id != before.game.id:
        raise Invalid(f"These sheets are for {game.title}, not {before.game.title}.")
    if not update and table.the(About).title and parsed.pop("title", None):
        table.say("The campaign keeps its title.", to=GM)
    keys = document.merge(table, parsed)
    document.settle(table, keys)
    blank = World(before.game)
    existing = [key for key in keys if before.get(key) != blank.get(key) or key[0] == "rules"]
    if not update and (changes := _changes(table, before, existing)):
        told = "".join(f"\n  {c.who}: {change_text(c)}" for c in changes[:_MOST_LISTED])
        more = f"\n  and {len(changes) - _MOST_LISTED} more" if changes[_MOST_LISTED:] else ""
        raise Illegal(f"That would change what already exists. Add --update to do so.{told}{more}")
    _finish(table, before, "The GM imports sheets", keys)


@action(name="rules set")
def set_rule(table: Table[Any], key: str, value: str) -> None:
    """Change a house rule for the campaign.

    Args:
        key: The rule, as `dantian rules` lists it.
        value: Its new value.

    Example:
        rounding down
    """
    before = table.world.fork()
    table.save(paths.edited(table.the(HouseRules), (f"{key}={value}",)))
    _finish(table, before, "The GM changes a house rule", [(HouseRules.section, "")])


def _called(record: Record) -> str:
    return record.name if isinstance(record, Sheet) else f"the {record.section}"


def _assignments(words: tuple[str, ...]) -> tuple[str, ...]:
    if len(words) == 2 and "=" not in words[0]:
        return ("=".join(words),)
    return ("".join(words),) if len(words) == 3 and words[1] in ("=", "+=", "-=") else words


def _replace(table: Table[Any], old: Any, new: Any) -> None:
    """Save a record in place of another. If its name differs, whatever named it follows."""
    if key_of(old) == key_of(new):
        table.save(new)
        return
    table.remove(old)
    if isinstance(new, Character):
        new = structs.replace(new, formerly=tuple(dict.fromkeys([*new.formerly, old.name])))
    table.add(new)
    document.reread(
        table,
        lambda sections, text: new.name if text == old.name and old.section in sections else text,
    )


def _changes(table: Table[Any], before: World, keys: Iterable[Key]) -> list[Change]:
    keys = [key for key in dict.fromkeys(keys) if key[0] != Waiting.section]
    return list(changes_between(Table(before), Table(table.world), keys))


def _finish(table: Table[Any], before: World, title: str, keys: Sequence[Key]) -> None:
    """Check what the edit touched, let play carry on, and tell those who may know."""
    world = table.world
    # Much can hang on a technique or a house rule; only the states hang on one character.
    narrow = all(isinstance(world.get(key), Character) for key in keys)
    table.rules, edited = table.the(HouseRules), set(keys)
    others = [key for key in world.every_key() if key not in edited and not (narrow and key[1])]
    for record in filter(None, map(table.read, others)):
        table.save(record.refit(table))
    document.settle(table, [*keys, *others])
    told = len(table.blocks)
    world.game.after_edit(table)
    if not table.narrating:
        table.title(title)
        return
    carried_on = [table.blocks.pop(told) for _ in table.blocks[told:]]
    changes = _changes(table, before, world.changed_from(before))
    for change in changes:
        table.say(f"{change.who}: {change_text(change)}", to=change.to)
    if not changes:
        table.say("Nothing differs.")
    table.show(*carried_on)
    records = [(at, at.get(key)) for key in keys for at in (before, world)]
    unseen = any(record and record.seen_by(Table(at)) != EVERYONE for at, record in records)
    # Others may hear of what followed the edit without knowing of the sheet itself.
    overheard = unseen and (carried_on or len({change.who for change in changes}) > 1)
    table.title("The GM edits the campaign" if overheard else title)
    audiences = [item.to for item in (*changes, *carried_on)]
    if EVERYONE not in audiences:
        table.confide(tuple(dict.fromkeys(name for to in audiences for name in to)))
