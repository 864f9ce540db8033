"""The GM's hand. Edits are actions like any other, so they are logged, undone and scripted."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Annotated, Any

from msgspec import Meta, structs

from dantian.engine import ANYONE, FULL, Character, HouseRules, Sheet, Table, action
from dantian.engine.audience import WHISPER
from dantian.engine.effects_in_play.holding import spread_rename
from dantian.engine.move import Move
from dantian.engine.schema import fields as paths
from dantian.engine.schema.merge import Merge
from dantian.engine.schema.plain import defaults, plain
from dantian.engine.schema.references import REFERENCES
from dantian.engine.schema.shapes import Lookup, Text, fields_of, trusting
from dantian.engine.sheets import Record, key_of
from dantian.engine.world import World
from dantian.errors import Illegal, Invalid, Refused
from dantian.names import match, same
from dantian.sheets.knowledge import held_by, open_sheets, tell_where_the_name_stays
from dantian.sheets.settling import settle_edit

Words = Annotated[tuple[str, ...], Meta(min_length=1)]


@action(by=ANYONE)
def note(table: Table[Any], text: Words, *, to: Character | None = None) -> None:
    """Add narration to the log and the next post.

    Args:
        text: What happened.
        to: Whisper it to this player alone. It is in no post for the others.

    Example:
        "Elder Wu stops the duel."
    """
    if not (told := Text().read(" ".join(text), trusting)):
        raise Invalid("The note is empty.")
    if WHISPER in table.to:
        table.title("Whispered to the GM")
    table.title(f"Whispered to {to.name}" if to else "Note")
    if to:
        # A whisper is a secret already, and still reaches the one that it is for.
        table.to = to.name, WHISPER
    table.say(told)


@action(edit=True)
def add(
    table: Table[Any],
    kind: str,
    name: str,
    fields: tuple[str, ...] = (),
    *,
    like: Sheet | None = None,
) -> None:
    """Add a sheet.

    Args:
        kind: The kind of sheet, such as artist or wonder.
        name: Its name.
        fields: Its values, each as FIELD=VALUE.
        like: A sheet to start from.

    Example:
        wonder "Silence Over All" aspects=sound rating=500
        artist "Old Boar" drive=2 --like "Mire Boar"
    """
    before, game = table.world.fork(), table.world.game
    kinds = {sheet.noun(): sheet for sheet in game.sheets.values()}
    sheet = (
        game.sheets[s]
        if (s := same(kind, game.sheets))
        else kinds[match(kind.replace("_", " "), kinds, "kind")]
    )
    if like and like.section != sheet.section:
        raise Invalid(f"{like.name} is no {sheet.noun()}.", field="like")
    values, shape = plain(_pattern(table, like), exact=True) if like else {}, fields_of(sheet)
    # A pool that is full is filled anew, for the new sheet's own size.
    values = {k: v for k, v in values.items() if not v == FULL == defaults(sheet).get(k)}
    unnamed = "=" in name and same(name.partition("=")[0], shape.shapes)
    try:
        values["name"] = name
        for text in _assignments((name, *fields) if unnamed else fields):
            paths.assign(values, shape, text)
        if unnamed and values["name"] == name:
            values["name"] = sheet.unnamed(values) or ""
        added = table.add(shape.read(values, _exactly(table)))
    except Invalid as error:
        raise error.within(name) from None
    table.title(f"The GM adds {added.name}")
    settle_edit(table, before, [key_of(added)])


@action(edit=True)
def copies(table: Table[Any], sheet: Sheet, count: Annotated[int, Meta(ge=1, le=100)]) -> None:
    """Add numbered copies of a sheet, such as more of one foe.

    Args:
        sheet: What to copy.
        count: How many more.

    Example:
        "Mire Boar" 3
    """
    before, pattern, keys = table.world.fork(), _pattern(table, sheet), []
    for _ in range(count):
        name = table.unused_name(type(sheet), sheet.name)
        alias = sheet.alias and sheet.alias + name.removeprefix(sheet.name)
        keys.append(key_of(table.add(structs.replace(pattern, name=name, alias=alias))))
    table.title(f"The GM copies {sheet.name}")
    settle_edit(table, before, keys)


def _pattern(table: Table[Any], sheet: Sheet) -> Sheet:
    own: dict[str, Any] = {"alias": None, "name_known": False}
    if isinstance(sheet, Character):
        own |= {"player": False, "formerly": (), "spent": (), "mask": None, "faces": ()}
        own |= {"pasted_page": None}
    return structs.replace(sheet.as_pattern(table), **own)


@action(edit=True, party="name")
def set_(table: Table[Any], name: Record, fields: Words) -> None:
    """Change any values of a sheet.

    A field is a dotted path. `+=` and `-=` adjust a number, or add to and take from a list.

    Args:
        name: The sheet, "party", or a part of the campaign such as its clock.
        fields: FIELD VALUE, or any number of FIELD=VALUE.

    Example:
        "Zi Chen" drive 0.8
        "Zi Chen" skills.Cycling.level+=1 attuned=water,wood
        party money+=20
    """
    try:
        changed = paths.edited(name, _assignments(fields), _exactly(table))
    except Refused as error:
        raise error.within(_called(name)) from None
    _replace(table, name, changed)


@action(edit=True)
def edit(table: Table[Any], sheet: Record, before: object, after: object) -> None:
    """Change what a form changed on a sheet, and leave whatever else has changed meanwhile.

    Args:
        sheet: The sheet.
        before: The keys that were changed, as the form first showed them.
        after: The same keys as they were saved.
    """
    if not (isinstance(before, dict) and isinstance(after, dict)):
        raise Invalid("Give the keys as two tables.")
    values = plain(sheet, exact=True)
    values |= Merge(adding=False)(before, after, {key: values.get(key) for key in after})
    _replace(table, sheet, fields_of(type(sheet)).read(values, _exactly(table)))


def edit_between(world: World, record: Record, before: Any, after: Any) -> dict[str, Any]:
    """The arguments of the `edit` from one whole sheet to another, each as a form gives it."""

    def lookup(sections: Sequence[str], text: str) -> str:
        """The edit itself checks names. One that was left alone may have changed meanwhile."""
        with suppress(Refused):
            return world.lookup(sections, text, prefix=False)
        return text

    shape = fields_of(type(record))
    old, new = (
        plain(shape.read(before, trusting), exact=True),
        plain(shape.read(after, lookup), exact=True),
    )
    changed = [key for key in new if new[key] != old[key]]
    sides = {
        side: {key: held[key] for key in changed}
        for side, held in (("before", old), ("after", new))
    }
    return {"sheet": world.id_of(key_of(record)), **sides}


@action(edit=True)
def write(table: Table[Any], section: str, values: object, *, was: str | None = None) -> None:
    """Save a whole sheet, as a form gives it. Keys that are left out go back to their defaults.

    Args:
        section: The kind of record, as a sheets file names it.
        values: All its keys.
        was: The name of the sheet that it replaces.
    """
    kind, old = written_over(table.world, section, was)
    record = fields_of(kind).read(values, _exactly(table))
    if old:
        return _replace(table, old, record)
    before = table.world.fork()
    table.title(f"The GM adds {table.add(record).name}")
    return settle_edit(table, before, [key_of(record)])


def written_over(world: World, section: str, was: str | None) -> tuple[type[Record], Record | None]:
    """The kind of record that `write` saves, and the one that it replaces."""
    section = match(section, world.game.kinds, "kind of sheet", prefix=False)
    if section in world.game.sheets and not was:
        return world.game.kinds[section], None
    return world.game.kinds[section], world.get(
        world.locate([section], was or section, prefix=False)
    )


@action(edit=True)
def remove(table: Table[Any], name: Record, field: str | None = None) -> None:
    """Remove a sheet, or one entry or value of it.

    Args:
        name: The sheet.
        field: The dotted path of what to drop. Without it the whole sheet goes.

    Example:
        "Stone Tortoise"
        "Zi Chen" "pills.Ember Pearl"
    """
    if field is not None:
        values, shape = plain(name, exact=True), fields_of(type(name))
        paths.discard(values, shape, field)
        return _replace(table, name, shape.read(values, table.world.lookup))
    if not isinstance(name, Sheet):
        raise Illegal(f"A campaign always has its {name.section}. Name the field to reset.")
    before = table.world.fork()
    table.title(f"The GM removes {name.name}")
    name.leave(table)
    table.remove(name)
    _check_unneeded(table.world, name)
    return settle_edit(table, before, [key_of(name)])


def _check_unneeded(world: World, sheet: Sheet) -> None:
    for section, name in world.every_key():

        def check(
            shape: Text, text: str, place: str = f'{section} "{name}"' if name else section
        ) -> str:
            needed = shape.ref and not shape.ref.loose and text == sheet.name
            if needed and shape.ref and sheet.section in world.game.sections(shape.ref.sections):
                raise Illegal(f'This still names "{text}". Change it first.').within(place)
            return text

        if REFERENCES.holds(shape := fields_of(world.game.kinds[section])):
            REFERENCES.respelled(shape, world.get((section, name)), check)


@action(name="rules set", edit=True, title="The GM changes a house rule")
def set_rule(table: Table[Any], key: str, value: str) -> None:
    """Change a house rule for the campaign.

    Args:
        key: The rule's key, as the list of house rules gives it.
        value: Its new value.

    Example:
        rounding down
    """
    rules = table.the(HouseRules)
    _replace(table, rules, paths.edited(rules, (f"{key}={value}",)))


def _exactly(table: Table[Any]) -> Lookup:
    """In a sheet, a reference is spelled in full."""
    return partial(table.world.lookup, prefix=False)


def _called(record: Record) -> str:
    return record.name if isinstance(record, Sheet) else f"the {record.section}"


def _assignments(words: tuple[str, ...]) -> tuple[str, ...]:
    if len(words) == 2 and "=" not in words[0]:
        return ("=".join(words),)
    if len(words) == 3 and words[1] in ("=", "+=", "-="):
        return ("".join(words),)
    paths_set = [parts[0].lower() for parts in map(paths.assignment, words) if parts[1] == "="]
    if twice := next((path for n, path in enumerate(paths_set) if path in paths_set[:n]), None):
        raise Invalid("This is given twice.").within(twice)
    return words


def _replace(table: Table[Any], old: Record, new: Record) -> None:
    """Save a record in place of another. Under a new name it is still the same sheet."""
    before, renamed = table.world.fork(), key_of(old) != key_of(new)
    if isinstance(old, Sheet) and isinstance(new, Sheet) and bool(old.alias) != bool(new.alias):
        friends = (key for each in open_sheets(before) for key in held_by(before, each, loose=True))
        new = structs.replace(new, name_known=bool(new.alias) and key_of(old) in friends)
    if renamed and isinstance(old, Sheet) and isinstance(new, Sheet):
        others = (
            key
            for key in before.every_key(before.game.namesakes(old.section))
            if key != key_of(old)
        )
        if taken := same(new.name, (name for _, name in others)):
            raise Illegal(f'The {new.noun()} "{taken}" already exists.')
        if isinstance(new, Character):
            new = structs.replace(new, formerly=tuple(dict.fromkeys([*new.formerly, old.name])))
        table.save(structs.replace(new, name=old.name))
        table.world.rename(key_of(old), new.name)
        if isinstance(old, Character | Move) or old.name in before.game.rolls(Table(before)):
            spread_rename(table, old.name, new.name, foe=isinstance(old, Character))
    else:
        table.save(new)
    table.title(f"The GM edits {_called(new)}")
    settle_edit(table, before, [key_of(new)])
    if isinstance(new, Sheet) and isinstance(old, Sheet) and new.alias and not old.alias:
        tell_where_the_name_stays(table, new)
