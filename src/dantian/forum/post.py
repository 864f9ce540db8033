"""The update for a thread: everything since the last one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from dantian.campaign.amend import reads_alike
from dantian.campaign.campaign import Campaign
from dantian.campaign.entry import Entry
from dantian.campaign.seat import characters_named, players
from dantian.campaign.views.entries import change_json, entry_blocks, entry_json, heard_reports
from dantian.campaign.views.log import changes_block, entry_title, net_changes
from dantian.campaign.views.overview import title_of
from dantian.campaign.views.sheet import known_values, sheet_blocks
from dantian.engine import Block, Character, Grid, Heading, Line
from dantian.engine.audience import Viewer
from dantian.engine.report import Change
from dantian.engine.world import World
from dantian.errors import Illegal
from dantian.forum.sealing import sealed_uses


@dataclass(frozen=True)
class Mark:
    """Where a post ended: the last entry then logged, and the head."""

    last: int
    head: int


@dataclass(frozen=True)
class Post:
    world: World
    viewer: Viewer | None
    entries: Sequence[Entry]
    corrections: Sequence[str]
    changes: Sequence[Change]
    sealed: Sequence[tuple[int, int, int, str]]
    """Each stretch of sealed dice: its seal, first and last counter, and what became of it."""
    mark: Mark

    @property
    def empty(self) -> bool:
        return not (self.entries or self.corrections or self.changes or self.sealed)

    def _sheets(self) -> list[Character]:
        ours = (character for character in characters_named(self.world) if character.player)
        return [sheet for sheet in ours if known_values(self.world, sheet, self.viewer)]

    def blocks(self, *, sheets: bool = True) -> Iterator[Block]:
        yield Heading(title_of(self.world), ("update",))
        if self.empty:
            yield Line("Nothing has happened since the last post.")
        if self.corrections:
            yield Heading("Corrections")
            yield from map(Line, self.corrections)
        for entry in self.entries:
            yield from entry_blocks(entry, self.viewer, numbered=True)
        if self.changes:
            yield Heading("What changed")
            yield changes_block(self.changes)
        if self.sealed:
            yield Heading("Sealed dice")
            rows = (
                (str(seal), f"{a} to {b}" if a < b else str(a), use)
                for seal, a, b, use in self.sealed
            )
            yield Grid(("Seal", "Dice", "Use"), tuple(rows))
        for record in self._sheets() if sheets else ():
            yield from sheet_blocks(self.world, record, self.viewer)

    def json(self) -> dict[str, Any]:
        keys = ("seal", "first", "last", "use")
        return {
            "title": title_of(self.world),
            "corrections": self.corrections,
            "entries": [entry_json(entry, self.viewer) for entry in self.entries],
            "changes": [change_json(change) for change in self.changes],
            "sealed": [dict(zip(keys, stretch, strict=True)) for stretch in self.sealed],
            "sheets": [known_values(self.world, record, self.viewer) for record in self._sheets()],
        }


def gather(campaign: Campaign, viewer: Viewer | None, *, again: bool = False) -> Post:
    """What is new since the last post or, `again`, since the one before it."""
    store, history, key = campaign.store, campaign.history, "before_post" if again else "post"
    with store.reading():
        if again and not store["post_last"]:
            raise Illegal("Nothing has been posted yet.")
        since = Mark(store[f"{key}_last"], store[f"{key}_head"])
        world, new = campaign.world(), list(history.after(since.last))
        left, entered = (
            [*map(history.entry, ids)] for ids in history.path(since.head, history.head)
        )
        shown = [entry for entry in new if _tells_something(campaign, entry, new, since, viewer)]
        return Post(
            world,
            viewer,
            shown,
            list(_corrections(campaign, left, entered, since, viewer)),
            [c for c in net_changes(left, entered, viewer) if not c.told],
            list(_stretches(campaign, new, players(world))),
            Mark(history.last, history.head),
        )


def mark_posted(campaign: Campaign, mark: Mark) -> None:
    store = campaign.store
    with store.writing():
        if mark != Mark(store["post_last"], store["post_head"]):
            for part, value in (("last", mark.last), ("head", mark.head)):
                store[f"before_post_{part}"], store[f"post_{part}"] = store[f"post_{part}"], value


def _tells_something(
    campaign: Campaign, entry: Entry, new: Sequence[Entry], since: Mark, viewer: Viewer | None
) -> bool:
    """Each roll is told once: not again in a rerun, nor before the answer that retells it."""
    if entry.status == "amended" or not heard_reports(entry, viewer):
        return False
    if entry.rerun and entry.status == "live" and _first_telling(campaign, entry) <= since.last:
        return not reads_alike(entry, campaign.history.entry(entry.amends), viewer)
    if entry.status == "live" and entry.waits and len(entry.reports) == 1:
        later = (other for other in new[entry.id - new[0].id + 1 :] if other.status == "live")
        answer = next((o for o in later if o.answered == entry.reports[0].waiting), None)
        return answer is None or answer.reports[0].call.action != entry.reports[0].call.action
    return True


def _first_telling(campaign: Campaign, entry: Entry) -> int:
    while entry.rerun:
        entry = campaign.history.entry(entry.amends)
    return entry.id


def _corrections(
    campaign: Campaign,
    left: Sequence[Entry],
    entered: Sequence[Entry],
    since: Mark,
    viewer: Viewer | None,
) -> Iterator[str]:
    """What readers were told before that no longer holds, or holds again."""
    successors = {}
    for entry in entered:
        earlier = entry
        while earlier.amends > since.last:
            earlier = campaign.history.entry(earlier.amends)
        successors[earlier.amends] = entry
    for entry in reversed(left):
        if title := entry_title(entry, viewer):
            new = successors.get(entry.id)
            if new is None:
                yield f"Entry {entry.id}, {title}, was undone."
            elif not new.rerun or not reads_alike(new, entry, viewer):
                yield f"Entry {entry.id}, {title}, was amended. Entry {new.id} replaces it."
    for entry in entered:
        if entry.id <= since.last and (title := entry_title(entry, viewer)):
            yield f"Entry {entry.id}, {title}, stands after all."


def _stretches(
    campaign: Campaign, entries: Sequence[Entry], readers: Viewer
) -> Iterator[tuple[int, int, int, str]]:
    for entry in entries:
        uses = sealed_uses(entry, standing := campaign.history.standing(entry), readers)
        for use, run in groupby(uses, uses.__getitem__):
            assert entry.stretch
            first, *rest = run
            told = use if use == "secret" else f"{use}, entry {standing.id}"
            yield entry.stretch.seal, first, (rest or [first])[-1], told
