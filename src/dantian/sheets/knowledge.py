"""What the players know of who is who: meeting someone, and masks."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any

from msgspec import Meta

from dantian.engine import GM, Character, Name, Sheet, State, Table, action
from dantian.engine.audience import EVERYONE
from dantian.engine.prose import things_on
from dantian.engine.schema.references import REFERENCES
from dantian.engine.schema.shapes import Text, fields_of
from dantian.engine.sheets import Key, Record, key_of
from dantian.engine.world import World
from dantian.errors import Illegal, Invalid, Way
from dantian.mentions import finder
from dantian.names import listed, same


def held_by(world: World, record: Record, *, loose: bool = False) -> Iterator[Key]:
    """The sheets that a record refers to; or only those that it speaks of `loose`ly, as a
    relationship does."""
    keys: list[Key] = []

    def keep(shape: Text, name: str) -> str:
        assert shape.ref
        if shape.ref.loose or not loose:
            keys.extend((section, name) for section in world.game.sections(shape.ref.sections))
        return name

    REFERENCES.respelled(fields_of(type(record)), record, keep)
    return (key for key in keys if world.get(key))


def open_sheets(world: World) -> list[Character]:
    return [sheet for sheet in world.records(Character.section) if sheet.privy == EVERYONE]


def leave_unmet(table: Table[Any], before: World, keys: Iterable[Key]) -> None:
    """Of new sheets, keep from the players the GM's characters and what only they hold."""
    world = table.world
    arrived = (world.get(key) for key in keys if before.get(key) is None)
    new = {key_of(sheet): sheet for sheet in arrived if isinstance(sheet, Sheet)}
    known = {key for sheet in open_sheets(world) for key in (key_of(sheet), *held_by(world, sheet))}
    strangers = {key for key in new if key not in known and key[0] in world.game.characters}
    theirs = {held for key in strangers for held in held_by(world, new[key])}
    for key, sheet in new.items():
        if key in strangers or (key in theirs and key not in known):
            table.update(sheet, unmet=True)


def tell_where_the_name_stays(table: Table[Any], sheet: Sheet) -> None:
    """An alias covers a sheet, and not the things that are named after it."""
    world = table.world
    if sheet.name_known:
        told = f"The players know {sheet} already, and their own sheets keep that name."
        table.say(f"{told} For a face that they take for someone else, use a mask.", to=GM)
    others = (s for s in world.records(Sheet.section) if not (s.hidden or s.unmet or s.alias))
    names = {*things_on(open_sheets(world)), *(other.name for other in others)}
    if left := sorted(name for name in names if finder([sheet.name]).search(name)):
        table.say(f"These keep their own names: {listed(left)}.", to=GM)


@action()
def meet(table: Table[Any], names: Annotated[tuple[Sheet, ...], Meta(min_length=1)]) -> None:
    """Let the players know of sheets that they have not met. Any public action does the same.

    Args:
        names: Who or what they now know of.

    Example:
        "Mire Boar"
    """
    if known := [sheet.name for sheet in names if not (sheet.unmet or sheet.hidden)]:
        raise Illegal(f"The players already know of {listed(known)}.", field="names")
    for sheet in names:
        table.update(sheet, unmet=False, hidden=False)
    table.title("Newly known")
    table.say(f"Now known: {listed(map(format, names))}.")


@action()
def mask(
    table: Table[Any],
    who: Character,
    face: Name | None = None,
    *,
    off: bool = False,
    reveal: bool = False,
) -> None:
    """Give a character a second face, which the players take for someone else.

    Whatever they knew before keeps the true name, and whatever is done in the mask keeps the face.

    Args:
        who: Who wears it.
        face: What the players see from now on.
        off: The mask comes off, unseen.
        reveal: The players learn that the two are one.

    Example:
        "Gu Wen" "The Grey Heron"
    """
    if [bool(face), off, reveal].count(True) != 1:
        ways = Way("take the mask off unseen", "off"), Way("let the players know", "reveal")
        raise Invalid("Give a face, or say how the mask ends.", *ways, field="face")
    if reveal:
        return _reveal(table, who)
    table.confide(GM)
    table.title(f"{who} {'puts on' if face else 'takes off'} a mask")
    if who.mask or off:
        _slip_out_of_sight(table, who)
    if face is None:
        table.update(who, mask=None)
        return table.say(f"Players see {who} again, and still take {who.mask} for someone else.")
    if who.player:
        raise Illegal(f"{who.name} is a player's, and the players can read that sheet.")
    face = same(face, who.faces) or face
    others = (sheet for sheet in table.all(Character) if sheet.name != who.name)
    taken = [who.name, *(name for s in others for name in (s.name, s.alias or "", *s.masks))]
    if same(face, taken):
        raise Illegal(f'Someone already goes by "{face}".', field="face")
    table.update(who, mask=face)
    return table.say(f"Players now see {who} as {face}.")


def _slip_out_of_sight(table: Table[Any], who: Character) -> None:
    if not who.mask:
        raise Illegal(f"{who.name} wears no mask.")
    for state in (each for each in table.world.records(Record.section) if isinstance(each, State)):
        if state.seen_by(table) == GM or key_of(who) not in held_by(table.world, state):
            continue
        table.save(rest := state.unmindful_of(who.name))
        if key_of(who) in held_by(table.world, rest):
            cause = f"{who.mask} is still in the {state.section}, where the players would see it."
            raise Illegal(cause, Way("let them", "reveal"), field="off")


def _reveal(table: Table[Any], who: Character) -> None:
    if not (faces := who.masks):
        raise Illegal(f"{who.name} has worn no mask.")
    table.update(who, mask=None, faces=(), unmet=False)
    table.title("Unmasked", who)
    table.say(f"{listed(faces)} {'are' if faces[1:] else 'is'} {who}.")
