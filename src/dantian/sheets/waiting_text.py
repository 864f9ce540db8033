"""Waiting choices in a sheets file. A file has no ids, so each carries the names behind its own."""

from typing import Any

from msgspec import DecodeError, json

from dantian.engine.world import WAITING, World
from dantian.errors import Invalid
from dantian.names import ID
from dantian.store.migrations.format1_values import Moment
from dantian.store.suspended import Suspended, row_id


def waiting_written(world: World) -> list[dict[str, Any]]:
    written = []
    for row in (row for row in world.rows.values() if row.section == WAITING):
        sheets = {id: key for id in ID.findall(row.body) if (key := world.key_with(id))}
        saved = json.encode({"sheets": sheets, "action": json.decode(row.body)})
        written.append({"name": row.name, "saved": saved.decode()})
    return written


def with_waiting_read(world: World, written: Any) -> World:
    try:
        held = [_read(world, str(e["name"]), e["saved"], -n) for n, e in enumerate(written, 1)]
    except (DecodeError, KeyError, TypeError, ValueError):
        raise Invalid("A waiting choice is damaged. Delete it from the sheets.") from None
    return world.with_rows({**world.rows, **{row_id(each.deed): each.row() for each in held}})


def _read(world: World, id: str, text: str, script: int) -> Suspended:
    """`script` stands for the entry that asked for it, which a sheets file does not have."""
    saved = json.decode(text)
    if "call" in saved:
        ids = {(row.section, row.name): id for id, row in world.rows.items() if ID.fullmatch(id)}
        players = frozenset(world.viewer_of(sheet.name).id for sheet in world.players())
        return Moment(world.game, world.game.actions, ids, players).suspended(id, text, script)
    action = saved["action"]
    for line in (action, *action["rest"]):
        line["deed"] = f"{script}.{line['deed'].partition('.')[2]}"
    new = {old: world.id_of((key[0], key[1])) for old, key in saved["sheets"].items()}
    text = ID.sub(lambda old: new.get(old[0]) or f"id:x0{old[0][3:]}", json.encode(action).decode())
    return json.decode(text, type=Suspended)
