"""Sheets files, in and out."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from dantian.engine import EVERYONE, Game, HouseRules, Sheet, State, Table
from dantian.engine.schema.plain import plain
from dantian.engine.schema.shapes import Text, entry_place, fields_of, spelled_key, trusting
from dantian.engine.sheets import About, Key, Record
from dantian.engine.world import World
from dantian.errors import Invalid, Refused
from dantian.games import load_game
from dantian.names import fold, listed, match, same, tidy
from dantian.sheets.settling import settle
from dantian.store.mint import Mint
from dantian.store.suspended import WAITING

MOST_BYTES = 10_000_000

# What people type and TOML refuses. Strings and comments are matched so as to be passed over.
_SLIP = re.compile(
    r""" "{3}(?:[^"\\]++|\\.|"(?!""))*+"{0,5} | '{3}(?:[^']++|'(?!''))*+'{0,5}
       | "(?:[^"\\\n]++|\\.)*+"? | '[^'\n]*+'? | \#[^\n]*+
       | (?<![\w-])(?P<flag>true|false)(?![\w-]) | “(?P<curly>[^“”"\n]*+)” | (?P<space>\xa0) """,
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)


def _mended(slip: re.Match[str]) -> str:
    mends = {"flag": slip[0].lower(), "curly": f'"{slip["curly"]}"', "space": " "}
    return mends.get(slip.lastgroup or "", slip[0])


def decode(data: bytes, name: object, most: int = MOST_BYTES) -> str:
    """The text of a sheets file or a script."""
    if len(data) > most:
        raise Invalid(f"{name} is over the limit of {most // 10**6} MB.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Invalid(f"{name} is not UTF-8 text. Save it again as UTF-8.") from None


def read_text(path: Path, most: int = MOST_BYTES) -> str:
    try:
        with path.open("rb") as file:
            return decode(file.read(most + 1), path, most)
    except OSError as error:
        raise Invalid(f"{path} cannot be read: {error.strerror}.") from None


def parse(text: str) -> dict[str, Any]:
    """A sheets file as plain data, with its top-level keys in one spelling."""
    import tomllib

    try:
        raw = tomllib.loads(_SLIP.sub(_mended, text))
    except RecursionError:
        raise Invalid("The sheets nest lists or tables too deeply.") from None
    except ValueError as error:
        raise Invalid(f"The sheets are not valid TOML: {error}.") from None
    document: dict[str, Any] = {}
    for key, value in raw.items():
        held = document.setdefault(spelled_key(key), value)
        if held is not value and isinstance(held, list) and isinstance(value, list):
            held += value
        elif held is not value:
            raise Invalid(f'The key "{key}" is given twice.')
    return document


def game_of(document: Mapping[str, Any]) -> Game:
    if "game" not in document:
        raise Invalid('The sheets do not name their game. Start them with, say, game = "unending".')
    return load_game(Text().read(document["game"], trusting))


def world_from(text: str) -> World:
    """A whole campaign from a sheets file."""
    document = parse(text)
    table: Table[Any] = Table(before := blank(game_of(document)))
    settle(table, before, merge(table, document))
    mint = Mint()
    world = table.world.saved(lambda sheet: mint.sheet(public=sheet.seen_by(table) == EVERYONE))
    if WAITING not in document:
        return world
    from dantian.sheets.waiting_text import with_waiting_read

    return with_waiting_read(world, document[WAITING])


def blank(game: Game) -> World:
    """A campaign with no sheets. Its states are written out, so no new default changes it."""
    world = World(game)
    for key in world.every_key():
        world.put(key, world.get(key))
    return world.saved(str)


def merge(table: Table[Any], document: Mapping[str, Any]) -> list[Key]:
    """Save the file's records on the table. The keys of one that exists replace those keys."""
    world = table.world
    entries = list(_entries(world, document))
    names = {section: dict.fromkeys(world.names(section)) for section in world.game.kinds}
    for (section, name), _, _ in entries:
        names[section][name] = None
    lookup = partial(_reference, world.game, names)
    for key, place, raw in entries:
        shape, old = fields_of(world.game.kinds[key[0]]), table.read(key)
        try:
            given = {shape.field(field) for field in raw}
            kept = (
                {k: v for k, v in plain(old, exact=True).items() if k not in given} if old else {}
            )
            stated = dict(raw) | ({same("name", raw) or "name": key[1]} if key[1] else {})
            table.save(shape.read(kept | stated, lookup))
        except Refused as error:
            raise error.within(place) from None
    return [key for key, _, _ in entries]


def _reference(
    game: Game, names: Mapping[str, Mapping[str, None]], sections: Sequence[str], text: str
) -> str:
    sections = game.sections(sections)
    if any(text in names[section] for section in sections):
        return text
    known = [name for section in sections for name in names[section]]
    return match(text, known, listed(map(game.noun, sections), "or"), prefix=False)


def _entries(world: World, document: Mapping[str, Any]) -> Iterator[tuple[Key, str, Any]]:
    """Each record of the file: its key, how an error points at it, and what was typed."""
    game, seen = world.game, set[tuple[str, str]]()
    for key, value in document.items():
        section = match(key, ["game", "title", WAITING, *game.kinds], "key", prefix=False)
        if section in ("game", WAITING):
            continue
        if section == "title":
            yield (About.section, ""), "the campaign", {"title": value}
        elif issubclass(game.kinds[section], State):
            if not isinstance(value, Mapping):
                raise Invalid(f"Write {section} as one table, under [{section}].")
            yield (section, ""), section, value
        else:
            if not isinstance(value, list) or not all(isinstance(v, Mapping) for v in value):
                raise Invalid(f"Write each of the {section} under its own [[{section}]].")
            existing = {fold(name): name for name in world.names(section)}
            for number, raw in enumerate(value, 1):
                place = f"{section} {entry_place(raw, number)}"
                name = _name(game.kinds[section], raw, place)
                group = "characters" if section in game.characters else section
                if (group, fold(name)) in seen:
                    raise Invalid("Duplicate name: it is used twice. Give each its own.").within(
                        place
                    )
                seen.add((group, fold(name)))
                yield (section, existing.get(fold(name), name)), place, raw


def _name(kind: type[Record], raw: Mapping[str, Any], place: str) -> str:
    shape = fields_of(kind)
    try:
        if (key := same("name", raw)) is None:
            for stray in raw:
                shape.field(stray)
            if issubclass(kind, Sheet) and (supplied := kind.unnamed(raw)):
                return tidy(supplied)
            raise Invalid('The key "name" is missing.')
        return tidy(shape.shapes["name"].read(raw[key], trusting))
    except Refused as error:
        raise error.within(place) from None


def export(world: World) -> dict[str, Any]:
    """The whole present state, as `world_from` reads it back."""
    document: dict[str, Any] = {"game": world.game.id}
    for key in world.every_key():
        record = world.get(key)
        values = plain(record, exact=True, terse=not isinstance(record, HouseRules))
        if isinstance(record, About):
            document |= values
        elif isinstance(record, Sheet):
            document.setdefault(record.section, []).append({"name": record.name} | values)
        elif values:
            document[key[0]] = values
    if any(row.section == WAITING for row in world.rows.values()):
        from dantian.sheets.waiting_text import waiting_written

        document[WAITING] = waiting_written(world)
    return document


def as_toml(document: Mapping[str, Any]) -> str:
    import tomli_w

    return tomli_w.dumps(document)
