"""The ballot in a sheets file. A file has no ids, so it carries the names behind its own."""

from typing import Any

from msgspec import DecodeError, json

from dantian.engine.world import World
from dantian.errors import Invalid
from dantian.names import ID
from dantian.store.ballot import BALLOT, Ballot


def ballot_written(world: World) -> dict[str, Any]:
    saved = world.rows[BALLOT].body
    sheets = {id: key for id in ID.findall(saved) if (key := world.key_with(id))}
    return {"saved": saved, "sheets": {id: list(key) for id, key in sheets.items()}}


def with_ballot_read(world: World, written: Any) -> World:
    try:
        new = {old: world.id_of((key[0], key[1])) for old, key in written["sheets"].items()}
        # A sheet that has gone gets an id that no other will ever have.
        saved = ID.sub(lambda old: new.get(old[0]) or f"id:x0{old[0][3:]}", written["saved"])
        ballot = json.decode(saved, type=Ballot)
    except (DecodeError, LookupError, TypeError, AttributeError):
        raise Invalid("The ballot is damaged. Delete it from the sheets.") from None
    return world.with_rows({**world.rows, BALLOT: ballot.row()})
