"""Sheets files, in and out."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from dantian.campaign.waiting import suspended
from dantian.engine.game import About, Game, Waiting
from dantian.engine.house import HouseRules
from dantian.engine.plain import plain
from dantian.engine.shapes import Lookup, Text, entry_place, fields_of, spelled_key, trusting
from dantian.engine.sheets import Key, Record, Sheet, State
from dantian.engine.table import Table
from dantian.engine.world import World
from dantian.errors import Invalid, Refused
from dantian.games import load_game
from dantian.names import fold, listed, match, same, tidy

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


def decode(data: bytes, name: object) -> str:
    """The text of a sheets file or a script."""
    if len(data) > MOST_BYTES:
        raise Invalid(f"{name} is over the limit of {MOST_BYTES // 10**6} MB.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Invalid(f"{name} is not UTF-8 text. Save it again as UTF-8.") from None


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return decode(file.read(MOST_BYTES + 1), path)
    except OSError as error:
        raise Invalid(f"{path} cannot be read: {error.strerror}.") from None


def parse(text: str) -> dict[str, Any]:
    """A sheets file as plain data, with its top-level keys in one spelling."""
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
    table: Table[Any] = Table(World(game_of(document)))
    settle(table, merge(table, document))
    return table.world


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
            record = table.save(shape.read(kept | stated, lookup))
            if isinstance(record, Waiting):
                suspended(record)
        except Refused as error:
            raise error.within(place) from None
    return [key for key, _, _ in entries]


def _reference(
    game: Game, names: Mapping[str, Mapping[str, None]], sections: Sequence[str], text: str
) -> str:
    if any(text in names[section] for section in sections):
        return text
    known = [name for section in sections for name in names[section]]
    return match(text, known, listed(map(game.noun, sections), "or"), prefix=False)


def _entries(world: World, document: Mapping[str, Any]) -> Iterator[tuple[Key, str, Any]]:
    """Each record of the file: its key, how an error points at it, and what was typed."""
    game, seen = world.game, set[tuple[str, str]]()
    for key, value in document.items():
        section = match(key, ["game", "title", *game.kinds], "key", prefix=False)
        if section == "title":
            yield (About.section, ""), "the campaign", {"title": value}
        elif section != "game" and issubclass(game.kinds[section], State):
            if not isinstance(value, Mapping):
                raise Invalid(f"Write {section} as one table, under [{section}].")
            yield (section, ""), section, value
        elif section != "game":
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


def settle(table: Table[Any], keys: Iterable[Key]) -> None:
    """Let each record fill in what was left out and check itself, sheets before states."""
    game, table.rules = table.world.game, table.the(HouseRules)
    for section, name in sorted(keys, key=lambda key: (not key[1], key[0] in game.characters)):
        if (record := table.read((section, name))) is not None:
            try:
                table.save(record.settle(table))
            except Refused as error:
                raise error.within(f'{section} "{name}"' if name else section) from None
    characters = [name for section in game.characters for name in table.world.names(section)]
    if len(game.characters) > 1 and len(set(map(fold, characters))) < len(characters):
        twice = next(n for i, n in enumerate(characters) if same(n, characters[:i]))
        raise Invalid(f'Two characters are named "{twice}". Give each its own name.')


def reread(table: Table[Any], lookup: Lookup) -> None:
    """Pass every reference in the campaign through a lookup, which may respell or refuse it."""
    for section, name in list(table.world.every_key()):
        record = table.read((section, name))
        assert record is not None
        try:
            table.save(fields_of(type(record)).read(plain(record, exact=True), lookup))
        except Refused as error:
            raise error.within(f'{section} "{name}"' if name else section) from None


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
    return document


def as_toml(document: Mapping[str, Any]) -> str:
    import tomli_w

    return tomli_w.dumps(document)
