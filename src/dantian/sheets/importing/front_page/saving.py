"""Putting a pasted page on the sheets that came of it."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import json

from dantian.engine import Character, Table
from dantian.engine.schema.plain import plain
from dantian.engine.sheets import PastedPage
from dantian.engine.world import World
from dantian.errors import Refused
from dantian.sheets.importing import checking
from dantian.sheets.importing.corrections import NOTHING, Corrected
from dantian.sheets.importing.front_page.holdings import leaves
from dantian.sheets.importing.front_page.keeping import is_withheld, templates
from dantian.sheets.importing.front_page.template import Template
from dantian.sheets.importing.intake import Intake
from dantian.sheets.importing.pasted.reader import read
from dantian.sheets.importing.pasted.reprint import account_for


def save_pages(
    table: Table[Any], corrected: Corrected, source: str, kind: str | None
) -> Iterator[Character]:
    """Gives each character whose page it now is."""
    intake, game = corrected.intake, table.world.game
    drafts = [d for d in intake.drafts if d.section in game.characters and not d.is_void]
    withheld = [claim.origin.line for claim in intake.claims if is_withheld(claim)]
    withheld += (c.origin.line for c, m in corrected.meant.items() if m.path == (NOTHING,))
    known = [(draft.section, draft.saved_name) for draft in drafts if draft.old]
    if known:
        intake, world = _read_afresh(intake.world, known, source, kind)
    else:
        world = corrected.as_read or table.world
    found = templates(intake, source, world, withheld) if drafts else {}
    renamed = tuple(
        (d.first_name, d.name) for d in corrected.intake.drafts if d.name != d.first_name
    )
    for draft in drafts:
        sheet, template = (
            table.world.get((draft.section, draft.saved_name)),
            found.get(draft.first_name),
        )
        if (
            isinstance(sheet, Character)
            and template
            and (not draft.old or _is_whole(template, sheet))
        ):
            page = PastedPage(json.encode(template).decode(), renamed)
            yield table.update(sheet, pasted_page=page)


def _read_afresh(
    world: World, known: Iterable[tuple[str, str]], source: str, kind: str | None
) -> tuple[Intake, World]:
    """An update passes over the lines that change nothing, and a template needs them all."""
    world = world.fork()
    for key in known:
        world.put(key, None)
    intake = Intake(world)
    try:
        leftovers = read(intake, source, kind)
        checking.load(intake, trial := Table[Any](world))
        account_for(leftovers, intake, trial.world)
        checking.load(intake, table := Table[Any](world))
    except Refused:
        return Intake(world), world
    return intake, table.world


def _is_whole(template: Template, sheet: Character) -> bool:
    """Whether it is a page, and not a few lines that put a page right."""
    if old := Template.on(sheet):
        return 2 * len([*template.slots()]) >= len([*old.slots()])
    return 2 * len([*template.slots()]) >= len([*leaves(plain(sheet, terse=True))])
