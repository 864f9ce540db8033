"""Bringing sheets into a campaign."""

from typing import Any

from msgspec import Struct

from dantian.engine import GM, Table, action
from dantian.engine.changes import changes_between
from dantian.engine.sheets import About
from dantian.engine.world import WAITING, World
from dantian.errors import Illegal, Way
from dantian.sheets.account import AccountLine, Form, account
from dantian.sheets.layout import change_text
from dantian.sheets.settling import settle_edit
from dantian.store.ids import scratch_ids

_MOST_LISTED = 12


class Imported(Struct):
    readings: list[AccountLine]
    """How each line, cell or column was read."""


@action(edit=True)
def import_(
    table: Table[Any],
    sheets: object,
    *,
    update: bool = False,
    kind: str | None = None,
    form: Form | None = None,
    player: tuple[str, ...] = (),
    corrections: object = None,
) -> Imported:
    """Add the sheets of a sheets file, a roster or a pasted post to the campaign.

    Args:
        sheets: The text of the file, or the rows of each worksheet.
        update: Change sheets that exist. Keys that the file leaves out keep their values.
        kind: The kind of sheet that a roster or a post holds, where its keys do not tell.
        form: How to read the text, where its first lines do not tell.
        player: Those of its characters that are a player's.
        corrections: What the GM put right in the browser's review.
    """
    from dantian.sheets.importing.sources import Arrival

    before = table.world.fork()
    arrival = Arrival(before, sheets, form, kind, corrections)
    table.title("The GM imports sheets")
    table.conceal("readings")
    if not update and table.the(About).title and arrival.heading.pop("title", None):
        table.book("The campaign keeps its title.", to=GM)
    if WAITING in arrival.heading:
        table.book("Waiting choices come only into a new campaign, and were left out.", to=GM)
    arrival.corrected.make_players(player)
    keys = arrival.load(table)
    if not update:
        _check_only_new(before, table.world)
    settle_edit(table, before, keys)
    if paged := arrival.save_pages(table):
        way = f'show "{paged[0].name}" --as-pasted'
        table.book(f"The page is kept. To get it with today's values, use: {way}", to=GM)
    table.show(*account(lines := arrival.account(table.world)))
    unclaimed = [k[1] for k in keys if k[0] in before.game.characters and not before.get(k)]
    if arrival.form == "post" and unclaimed and not corrections and not table.world.players():
        table.book(
            "No one is a player's yet. For a hero, import with --player NAME, or now use: "
            f'set "{unclaimed[0]}" player=true',
            to=GM,
        )
    return Imported(lines)


def _check_only_new(before: World, after: World) -> None:
    if all(before.get(key) in (None, record) for key, record in after.changes.items()):
        return
    ids, blank = scratch_ids(), World(before.game)
    old = before.saved(lambda _: ids.sheet(public=True))
    changes = [
        change
        for change in changes_between(old, after.saved(lambda _: ids.sheet(public=True)))
        if (key := old.key_with(change.id))
        and (old.get(key) != blank.get(key) or key[0] == "rules")
    ]
    if changes:
        told = "".join(f"\n  {c.who}: {change_text(c)}" for c in changes[:_MOST_LISTED])
        more = f"\n  and {len(changes) - _MOST_LISTED} more" if changes[_MOST_LISTED:] else ""
        raise Illegal(
            f"That would change what already exists:{told}{more}\n", Way("do so", "update")
        )
