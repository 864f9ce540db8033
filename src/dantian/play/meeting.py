"""What the players know grows by play: whoever a public action shows is met."""

from __future__ import annotations

from typing import Any

from dantian.engine.audience import EVERYONE, GM, PARTY, WHISPER, Audience
from dantian.engine.blocks import unfolded
from dantian.engine.prose import texts_in, things_on
from dantian.engine.sheets import Character, Key, Scene, Sheet, key_of
from dantian.engine.table import Table
from dantian.engine.unseen import entry_names
from dantian.engine.world import World
from dantian.mentions import finder, spellings, surely_named
from dantian.sheets.knowledge import held_by
from dantian.store.steps import Play


def meet_those_shown(table: Table[Any], play: Play, *, edit: bool) -> None:
    """An `edit` shows only what it puts on an open sheet."""
    world = table.world
    rows = (row for row in world.rows.values() if row.unmet or row.masked)
    new = (key for key, sheet in world.changes.items() if isinstance(sheet, Sheet) and sheet.unmet)
    if not (secret := {(row.section, row.name) for row in rows}.union(new)):
        return
    changed = (sheet for sheet in world.changes.values() if isinstance(sheet, Character))
    open_sheets = [sheet for sheet in changed if sheet.privy == EVERYONE]
    held = {key for sheet in open_sheets for key in (key_of(sheet), *held_by(world, sheet))}
    shown = set() if edit else _named_in_public(table, play, secret)
    for key in sorted((held | shown) & secret):
        sheet = world.get(key)
        if isinstance(sheet, Character) and sheet.mask:
            if key in shown or sheet.unmet:
                table.update(sheet, faces=sheet.masks)
        elif isinstance(sheet, Character) and sheet.faces and key not in shown:
            continue  # They are known by a face alone, and a sheet that holds them shows that.
        elif isinstance(sheet, Sheet):
            table.update(sheet, unmet=False)
            if sheet.unmet and play.action == "note":
                table.say(f"Players now know of {sheet}.", to=GM)


def _named_in_public(table: Table[Any], play: Play, secret: set[Key]) -> set[Key]:
    if not _is_public(table, table.to):
        return set()
    told = [block for block in unfolded(table.blocks) if _is_public(table, block.to)]
    text = "\n".join(texts_in((table.heading, play.note, told)))
    # No one comes to be known by a player's guess at their name.
    near = secret & table.reads if table.by_player else secret
    # "A marsh wolf howls" does not show Marsh Wolf.
    spelled = spellings(text, (name for _, name in near)).items()
    if not (found := {w: name for w, name in spelled if name.islower() or not w.islower()}):
        return set()
    # "Guard captain" does not show Guard, nor "Dew Pearl" Pearl.
    world = table.world
    sheets = (name for _, name in world.every_key())
    things = things_on(map(world.get, table.reads | {*map(key_of, world.players())}))
    longer = (name for name in (*sheets, *things) if any(each in name for each in found))
    names = {found.get(written) for written in finder([*found, *longer]).findall(text)}
    # One word may be the rule's own, as "Week" is, unless something shows that it is a name.
    typed = spellings("\n".join(texts_in((play.note, play.args))), found.values())
    meant = {*surely_named(text), *typed.values()}
    for record in filter(None, world.changes.values()):
        meant |= {name for _, name in (key_of(record), *held_by(world, record))}
    return {key for key in near if key[1] in names and (" " in key[1] or key[1] in meant)}


def _is_public(table: Table[Any], to: Audience) -> bool:
    if to == EVERYONE or PARTY in to:
        return True
    players = [sheet.name for sheet in table.world.players()]
    return bool(players) and WHISPER not in to and all(name in to for name in players)


def keep_secret(table: Table[Any], before: World) -> None:
    """Hide the sheets that a secret action made, and whatever it laid on those that were there."""
    for key, record in list(table.world.changes.items()):
        if isinstance(record, Sheet) and table.world.id_of(key) is None:
            table.update(record, hidden=True)
        elif isinstance(record, Sheet | Scene) and (old := before.get(key)):
            had = entry_names(old)
            if laid := [name for name in entry_names(record) if name not in had]:
                table.update(record, unseen=tuple(dict.fromkeys([*record.unseen, *laid])))


def forget_what_is_gone(table: Table[Any]) -> None:
    """Once a secret effect has ended, its name is free for one that is no secret."""
    for record in list(table.world.changes.values()):
        if isinstance(record, Sheet | Scene) and record.unseen:
            left = tuple(name for name in record.unseen if name in entry_names(record))
            table.update(record, unseen=left)
