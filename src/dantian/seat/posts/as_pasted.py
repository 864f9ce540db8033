"""The GM's own front page, as they imported it, with today's values and no secrets."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import structs

from dantian.engine import Character, Sheet
from dantian.engine.sheets import Key, key_of
from dantian.engine.veil import VeiledWorld
from dantian.engine.world import World
from dantian.errors import Illegal, Way
from dantian.mentions import finder
from dantian.sheets.importing.front_page import tags
from dantian.sheets.importing.front_page.refilling import Refill
from dantian.sheets.importing.front_page.template import Template
from dantian.sheets.knowledge import held_by, open_sheets
from dantian.sheets.layout import Sight

_MARKUP = {"bbcode": "bbcode", "phpbb": "bbcode", "markdown": "markdown", "discord": "markdown"}


class AsPasted(NamedTuple):
    text: str
    markup: str
    """It is "bbcode", "markdown" or, for plain text, ""."""
    sheets: Sequence[str]
    """The characters on it, as readers know them."""
    remarks: Sequence[str]
    """What the GM should look at before posting it."""


def opened(world: World, key: Key) -> World:
    """The world in which readers may read this sheet, since the GM has asked for its page."""
    sheet = world.get(key)
    if not (isinstance(sheet, Character) and sheet.pasted_page):
        cause = f"{key[1] or key[0]} was not imported from a pasted page."
        raise Illegal(cause, Way("give it one", action="import"), field="name")
    if sheet.hidden or sheet.mask:
        raise Illegal(
            f"{sheet.name} is {'hidden' if sheet.hidden else 'masked'}, and a page is for readers."
        )
    world = world.fork()
    if not sheet.player:
        world.put(key, structs.replace(sheet, player=True))
    things = (held for held in held_by(world, sheet) if held[0] not in world.game.characters)
    for each in (key, *things):
        if isinstance(held := world.get(each), Sheet) and held.unmet:
            world.put(each, structs.replace(held, unmet=False))
    return world


def as_pasted(world: World, key: Key) -> AsPasted:
    """The page that a sheet is on, with the stretches of the others that readers may read."""
    sheets = {key_of(sheet): (sheet, Template.on(sheet)) for sheet in open_sheets(world)}
    page = sheets[key][1]
    assert page
    known = VeiledWorld(world, world.readers())
    if not known.label(key):
        raise Illegal(f"Not every reader knows of {key[1]} just now, and a page is for them all.")
    together = [
        (sheet, template)
        for each, (sheet, template) in sheets.items()
        if template and template.page == page.page and known.label(each)
    ]
    sight = Sight(world, world.readers())
    text, remarks = "", list[str]()
    for sheet, template in sorted(together, key=lambda each: each[1].number):
        refill = _refill(sight, world, sheet, template)
        text += _without_secrets(refill.text(), world, sheet, refill.remarks)
        remarks += refill.remarks
    text = tags.healed(text if len(together) == page.of else tags.closed(text))
    return AsPasted(text, page.markup, [sheet.known_as for sheet, _ in together], remarks)


def _refill(sight: Sight, world: World, sheet: Character, template: Template) -> Refill:
    assert isinstance(sight.world, VeiledWorld)
    assert sheet.pasted_page
    called = dict[str, str]()
    for old, new in sheet.pasted_page.renamed:
        called = {old: new} | {was: new if now == old else now for was, now in called.items()}
    aliases = {each.name: each.alias or "" for each in world.aliased() if not each.name_known}
    called = aliases | {was: aliases.get(now, now) for was, now in called.items()}
    key = sheet.section, sight.world.label(key_of(sheet)) or sheet.name
    called |= {template.name: key[1]} if template.name != key[1] else {}
    called |= {old.upper(): new.upper() for old, new in called.items() if old.upper() not in called}
    return Refill(template, sight, key, called)


def _without_secrets(text: str, world: World, sheet: Character, remarks: list[str]) -> str:
    """Leave out the lines that name what is hidden, though no value on them was read."""
    hidden = {row.name for row in world.rows.values() if row.hidden} | {*sheet.unseen}
    assert sheet.pasted_page
    for old, new in reversed(sheet.pasted_page.renamed):
        hidden |= {old} if new in hidden else set()
    if not hidden:
        return text
    public = (row.name for row in world.rows.values() if not row.secretive)
    names = finder([*hidden, *public])

    def kept(line: re.Match[str]) -> str:
        if not (named := hidden.intersection(names.findall(line[0]))):
            return line[0]
        remarks.append(f"A line is left out, since it names {min(named)}.")
        return tags.without(line[0]) + tags.CUT

    return re.sub(r"[^\r\n]+", kept, text)


def page_in(sight: Sight, key: Key, format: str) -> AsPasted | None:
    """The page of a sheet that is in sight, if readers may have it and it is in this format."""
    world = sight.world
    if isinstance(world, VeiledWorld):
        key, world = world.real_key(key) or key, world.real
    if not VeiledWorld(world, world.readers()).label(key):
        return None
    page = as_pasted(opened(world, key), key)
    return page if page.markup in ("", _MARKUP[format]) else None
