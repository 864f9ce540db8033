"""What the players know grows by play: whoever a public action shows is met."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from msgspec import structs

from dantian.engine.audience import EVERYONE, PARTY, WHISPER, Audience
from dantian.engine.blocks import unfolded
from dantian.engine.prose import texts_in
from dantian.engine.sheets import Character, Key, Record, Scene, Sheet, key_of, named_lists
from dantian.engine.table import Table
from dantian.engine.world import World
from dantian.mentions import finder, spellings
from dantian.sheets.knowledge import held_by


def meet_those_shown(table: Table[Any], note: str, *, edit: bool, by_player: bool) -> None:
    world = table.world
    rows = (row for row in world.rows.values() if row.unmet or row.masked)
    new = (key for key, sheet in world.changes.items() if isinstance(sheet, Sheet) and sheet.unmet)
    if not (secret := {(row.section, row.name) for row in rows}.union(new)):
        return
    changed = [sheet for sheet in world.changes.values() if isinstance(sheet, Character)]
    open_sheets = [sheet for sheet in changed if sheet.privy == EVERYONE]
    shown: set[Key] = set()
    known = {key for sheet in open_sheets for key in (key_of(sheet), *held_by(world, sheet))}
    if _is_public(table, table.to) and not edit:
        told = [block for block in unfolded(table.blocks) if _is_public(table, block.to)]
        text = "\n".join(texts_in((table.heading, note, told)))
        # No one comes to be known by a player's guess at their name.
        near = secret & table.reads if by_player else secret
        found = spellings(text, (name for _, name in near))
        # "Guard captain" does not show Guard.
        longer = (name for _, name in world.every_key() if any(n in name for n in found))
        whole = finder([*found, *longer]).findall(text) if found else ()
        names = {found.get(written) for written in whole}
        shown = {key for key in near if key[1] in names}
    for sheet in map(world.get, sorted((known | shown) & secret)):
        if isinstance(sheet, Character) and sheet.mask and key_of(sheet) in shown:
            table.save(
                structs.replace(sheet, faces=tuple(dict.fromkeys([*sheet.faces, sheet.mask])))
            )
        elif isinstance(sheet, Sheet):
            table.save(structs.replace(sheet, unmet=False))


def _is_public(table: Table[Any], to: Audience) -> bool:
    if to == EVERYONE or PARTY in to:
        return True
    players = [sheet.name for sheet in table.world.players()]
    return bool(players) and WHISPER not in to and all(name in to for name in players)


def keep_secret(table: Table[Any], before: World) -> None:
    """Hide the sheets that a secret action made, and whatever it laid on those that were there."""
    for key, record in list(table.world.changes.items()):
        if isinstance(record, Sheet) and table.world.id_of(key) is None:
            table.save(structs.replace(record, hidden=True))
        elif isinstance(record, Sheet | Scene) and (old := before.get(key)):
            laid = [name for name in entry_names(record) if name not in {*entry_names(old)}]
            if laid:
                table.save(
                    structs.replace(record, unseen=tuple(dict.fromkeys([*record.unseen, *laid])))
                )


def forget_what_is_gone(table: Table[Any]) -> None:
    """Once a secret effect has ended, its name is free for one that is no secret."""
    for record in list(table.world.changes.values()):
        if isinstance(record, Sheet | Scene) and record.unseen:
            left = tuple(name for name in record.unseen if name in {*entry_names(record)})
            table.save(structs.replace(record, unseen=left))


def entry_names(record: Record) -> Iterator[str]:
    return (entry.name for entries in named_lists(record).values() for entry in entries)
