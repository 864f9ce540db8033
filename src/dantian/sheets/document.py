"""Sheets files, in and out."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from dantian.engine import Game, HouseRules, Sheet, State, Table
from dantian.engine.schema.plain import plain
from dantian.engine.schema.shapes import (
    Lookup,
    Text,
    each_fault,
    entry_place,
    fields_of,
    refuse_all,
    spelled_key,
    trusting,
)
from dantian.engine.sheets import About, Key, Record
from dantian.engine.world import WAITING, World
from dantian.errors import Invalid, Refused
from dantian.games import load_game
from dantian.names import fold, listed, match, same, tidy
from dantian.sheets.ballot_text import ballot_written, with_ballot_read
from dantian.sheets.settling import settle
from dantian.store.ballot import BALLOT
from dantian.store.ids import IdMaker

MOST_BYTES = 10_000_000
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252", "gb18030", "cp1251")
# A few names in another script are lost among English headings, so chardet is shown only them.
# In a Western word, letters past ASCII stand alone or, as in Núñez, just before a plain one.
_OTHER_SCRIPT = re.compile(rb"(?![\xe0-\xfd]{2}[a-z])[\x80-\xff]{2}[@-\xff]*")

# What people type and TOML refuses. Strings and comments are matched so as to be passed over.
_SLIP = re.compile(
    r""" "{3}(?:[^"\\]++|\\.|"(?!""))*+"{0,5} | '{3}(?:[^']++|'(?!''))*+'{0,5}
       | "(?:[^"\\\n]++|\\.)*+"? | '[^'\n]*+'? | \#[^\n]*+
       | (?<![\w.-])(?P<flag>true|false)(?![\w-]|[ \t]*[=.])
       | “(?P<curly>[^“”"\n]*+)” | (?P<space>\xa0) """,
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_TOML = re.compile(
    r"""(?:\s++|\#[^\n]*+|\[\[?[^\[\]\n]*+\]\]?(?=\s|$))*+(?:\Z|[\w."'“”-]++[\s\xa0]*+=)"""
)
_FENCED = re.compile(
    r"^[ \t]*+(?:(```+|~~~+)\w*+|\[code\b[^\]\n]*+\])"
    r"((?:(?!\[code\b).)*?)(?(1)(?:\1|\Z)|\[/code\])[ \t]*+",
    re.IGNORECASE | re.DOTALL | re.MULTILINE,
)
# CSV that ends inside a quoted cell. A fence there is part of a note.
_OPEN_CELL = re.compile(r'(?:[^"]++|(?<![,;\t\n])(?<!^)"|"(?:[^"]++|"")*+")*+"(?:[^"]++|"")*+')


class Placed(dict[str, Any]):
    """A record's keys, with where they stood in a file that was not TOML."""

    def __init__(self, values: Mapping[str, Any], place: str) -> None:
        super().__init__(values)
        self.place = place


def _mended(slip: re.Match[str]) -> str:
    mends = {"flag": slip[0].lower(), "curly": f'"{slip["curly"]}"', "space": " "}
    return mends.get(slip.lastgroup or "", slip[0])


def check_size(data: bytes, name: object, most: int = MOST_BYTES) -> None:
    if len(data) > most:
        raise Invalid(f"{name} is over the limit of {most // 10**6} MB.")


def decode(data: bytes, name: object, most: int = MOST_BYTES) -> str:
    """The text of a file, in any encoding that Excel, Notepad or PowerShell saves by default."""
    import chardet

    check_size(data, name, most)
    words = b" ".join(_OTHER_SCRIPT.findall(data))
    found = chardet.detect(words, include_encodings=_ENCODINGS, empty_input_encoding="cp1252")
    try:
        return data.decode(found["encoding"] or "utf-8")
    except UnicodeDecodeError:
        raise Invalid(f"{name} is not text that can be read. Save it again as UTF-8.") from None


def read_bytes(path: Path, most: int = MOST_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            check_size(data := file.read(most + 1), path, most)
    except OSError as error:
        raise Invalid(f"{path} cannot be read: {error.strerror}.") from None
    return data


def read_text(path: Path, most: int = MOST_BYTES) -> str:
    return decode(read_bytes(path, most), path, most)


def is_toml(text: str) -> bool:
    """Whether the text begins as a sheets file does, or is empty."""
    return bool(_TOML.match(text))


def unfenced(text: str) -> tuple[str, list[str]]:
    """What was pasted from a chat without its fences, and the remarks outside them.

    The remarks become empty lines, so that every other line keeps its number.
    """
    text = text.removeprefix("\ufeff")
    if not (fence := _FENCED.search(text)):
        return text, []
    above = text[: fence.start()]
    if is_toml(above + "?") or _OPEN_CELL.fullmatch(above):
        return text, []
    parts = _FENCED.split(text)
    outside, inside = parts[::3], [*parts[2::3], ""]
    kept = "".join(
        "\n" * around.count("\n") + block for around, block in zip(outside, inside, strict=True)
    )
    return kept, [around.strip() for around in outside if around.strip()]


def parse(text: str) -> dict[str, Any]:
    """A sheets file as plain data, with its top-level keys in one spelling."""
    import tomllib

    try:
        raw = tomllib.loads(_SLIP.sub(_mended, unfenced(text)[0]))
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
    load(table, before, document)
    return founded(table, document)


def founded(table: Table[Any], document: Mapping[str, Any]) -> World:
    """The new campaign on which a document has been loaded."""
    ids = IdMaker()
    world = table.world.saved(lambda sheet: ids.for_sheet(sheet, table))
    world = with_ballot_read(world, document[BALLOT]) if BALLOT in document else world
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


def load(table: Table[Any], before: World, document: Mapping[str, Any]) -> list[Key]:
    """Save and settle the file's records, or refuse with every mistake.

    The keys of a record that exists replace those keys.
    """
    world, faults = table.world, list[Refused]()
    entries = list(_entries(world, document, faults))
    names = {section: dict.fromkeys(world.names(section)) for section in world.game.kinds}
    for (section, name), _ in entries:
        names[section][name] = None
    read, needs, failed = dict[Key, Record](), dict[Key, set[str]](), set[str]()
    for key, raw in entries:
        needs[key] = set()
        try:
            lookup = partial(_reference, world.game, names, needs[key])
            read[key] = _record(table, key, raw, lookup)
        except Refused as error:
            faults += each_fault(error, raw.place)
            failed |= set() if table.read(key) else {key[1]}
    # What refers to a sheet with a mistake cannot be checked any further.
    while failed:
        failed = {key[1] for key in [*read] if needs[key] & failed and read.pop(key)}
    for record in read.values():
        table.save(record)
    places = {key: raw.place for key, raw in entries}
    try:
        settle(table, before, read, places)
    except Refused as error:
        faults += each_fault(error)
    refuse_all(faults)
    return list(read)


def _record(table: Table[Any], key: Key, raw: Mapping[str, Any], lookup: Lookup) -> Record:
    shape, old = fields_of(table.world.game.kinds[key[0]]), table.read(key)
    given = {spelled_key(field) for field in raw}
    kept = {k: v for k, v in plain(old, exact=True).items() if k not in given} if old else {}
    stated = dict(raw) | ({same("name", raw) or "name": key[1]} if key[1] else {})
    record: Record = shape.read(kept | stated, lookup)
    return record


def _reference(
    game: Game,
    names: Mapping[str, Mapping[str, None]],
    found: set[str],
    sections: Sequence[str],
    text: str,
) -> str:
    sections = game.sections(sections)
    if not any(text in names[section] for section in sections):
        known = [name for section in sections for name in names[section]]
        text = match(text, known, listed(map(game.noun, sections), "or"), prefix=False)
    found.add(text)
    return text


def _entries(
    world: World, document: Mapping[str, Any], faults: list[Refused]
) -> Iterator[tuple[Key, Placed]]:
    """Each record of the file: its key, and what was typed."""
    game, seen = world.game, set[tuple[str, str]]()
    for key, value in document.items():
        try:
            section, records = _records(game, key, value)
        except Refused as error:
            faults.append(error)
            continue
        if section not in game.sheets:
            yield from (((section, ""), raw) for raw in records)
            continue
        existing = {fold(name): name for name in world.names(section)}
        group = "characters" if section in game.characters else section
        for raw in records:
            try:
                if (group, fold(name := _name(game.sheets[section], raw))) in seen:
                    raise Invalid("Duplicate name: it is used twice. Give each its own.")
            except Refused as error:
                faults += each_fault(error, raw.place)
                continue
            seen.add((group, fold(name)))
            yield (section, existing.get(fold(name), name)), raw


def _records(game: Game, key: str, value: object) -> tuple[str, list[Placed]]:
    section = match(key, ["game", "title", WAITING, BALLOT, *game.kinds], "key", prefix=False)
    if section in ("game", WAITING, BALLOT):
        return section, []
    if section == "title":
        return About.section, [Placed({"title": value}, "the campaign")]
    if issubclass(game.kinds[section], State):
        if not isinstance(value, Mapping):
            raise Invalid(f"Write {section} as one table, under [{section}].")
        return section, [value if isinstance(value, Placed) else Placed(value, section)]
    if not isinstance(value, list) or not all(isinstance(raw, Mapping) for raw in value):
        raise Invalid(f"Write each of the {section} under its own [[{section}]].")
    return section, [
        raw if isinstance(raw, Placed) else Placed(raw, f"{section} {entry_place(raw, number)}")
        for number, raw in enumerate(value, 1)
    ]


def _name(kind: type[Sheet], raw: Mapping[str, Any]) -> str:
    shape = fields_of(kind)
    if (key := same("name", raw)) is not None:
        return tidy(shape.shapes["name"].read(raw[key], trusting))
    for stray in raw:
        shape.field(stray)
    if supplied := kind.unnamed(raw):
        return tidy(supplied)
    raise Invalid('The key "name" is missing.')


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
    document |= {BALLOT: ballot_written(world)} if BALLOT in world.rows else {}
    if any(row.section == WAITING for row in world.rows.values()):
        from dantian.sheets.waiting_text import waiting_written

        document[WAITING] = waiting_written(world)
    return document


def as_toml(document: Mapping[str, Any]) -> str:
    import tomli_w

    return tomli_w.dumps(document)
