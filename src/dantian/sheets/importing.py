"""Bringing sheets into a campaign."""

from typing import Any

from dantian.engine import GM, Table, action
from dantian.engine.changes import changes_between
from dantian.engine.sheets import About
from dantian.engine.world import World
from dantian.errors import Illegal, Invalid, Way
from dantian.sheets import document
from dantian.sheets.layout import change_text
from dantian.sheets.settling import settle, settle_edit
from dantian.store.mint import scratch_mint
from dantian.store.suspended import WAITING

_MOST_LISTED = 12


@action(edit=True)
def import_(table: Table[Any], sheets: object, *, update: bool = False) -> None:
    """Add the sheets of a file to the campaign.

    Args:
        sheets: The text of the file.
        update: Change sheets that exist. Keys that the file leaves out keep their values.
    """
    before, parsed = table.world.fork(), document.parse(str(sheets))
    if "game" in parsed and (game := document.game_of(parsed)).id != before.game.id:
        raise Invalid(f"These sheets are for {game.title}, not {before.game.title}.")
    table.title("The GM imports sheets")
    if not update and table.the(About).title and parsed.pop("title", None):
        table.book("The campaign keeps its title.", to=GM)
    if WAITING in parsed:
        table.book("Waiting choices come only into a new campaign, and were left out.", to=GM)
    keys = document.merge(table, parsed)
    settle(table, before, keys)
    if not update:
        _check_only_new(before, table.world)
    settle_edit(table, before, keys)


def _check_only_new(before: World, after: World) -> None:
    mint, blank = scratch_mint(), World(before.game)
    old = before.saved(lambda _: mint.sheet(public=True))
    changes = [
        change
        for change in changes_between(old, after.saved(lambda _: mint.sheet(public=True)))
        if (key := old.key_with(change.id))
        and (old.get(key) != blank.get(key) or key[0] == "rules")
    ]
    if changes:
        told = "".join(f"\n  {c.who}: {change_text(c)}" for c in changes[:_MOST_LISTED])
        more = f"\n  and {len(changes) - _MOST_LISTED} more" if changes[_MOST_LISTED:] else ""
        raise Illegal(
            f"That would change what already exists:{told}{more}\n", Way("do so", "update")
        )
