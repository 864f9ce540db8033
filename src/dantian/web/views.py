"""The pieces that several pages show, gathered for one seat."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from dantian.campaign.catalogue import COMMON
from dantian.campaign.entry import Entry
from dantian.campaign.views.entries import entry_blocks
from dantian.engine import Action, Block, Sheet
from dantian.engine.sheets import Record, key_of
from dantian.web.forms import sections_of
from dantian.web.visit import Visit


@dataclass(frozen=True)
class Told:
    entry: Entry
    blocks: list[Block]
    again: str | None
    """Where the same action can be played again."""


def told(visit: Visit, entries: Iterable[Entry]) -> list[Told]:
    """Entries as the seat may read them, newest first."""
    found = []
    for entry in entries:
        own = len(entry.calls) == 1 and (not visit.seat.player or entry.by == visit.seat.name)
        repeatable = own and entry.calls[0].action in visit.world.game.actions
        again = visit.url(f"act/{entry.calls[0].action}", like=entry.id) if repeatable else None
        found.append(Told(entry, list(entry_blocks(entry, visit.viewer, prompts=False)), again))
    return found[::-1]


def chapters(visit: Visit) -> dict[str, dict[str, Action[..., Any]]]:
    """The actions that the seat may use, by chapter and id."""
    game = visit.world.game
    ids = {action: id for id, action in game.actions.items()}
    found = {
        title: {ids[action]: action for action in actions if visit.seat.may_use(action)}
        for title, actions in game.chapters.items()
    }
    return {title: actions for title, actions in found.items() if actions}


def usable(visit: Visit) -> dict[str, Action[..., Any]]:
    every = visit.world.game.actions | COMMON
    return {id: action for id, action in every.items() if visit.seat.may_use(action)}


def concerning(visit: Visit, record: Record) -> Iterator[tuple[str, Action[..., Any], str]]:
    """Each action that takes this sheet: its chapter, itself, and a link that fills it in."""
    for title, actions in chapters(visit).items() if isinstance(record, Sheet) else ():
        assert isinstance(record, Sheet)
        for id, action in actions.items():
            for name, parameter in action.parameters.items():
                takes = record.section in sections_of(parameter.item)
                anothers = (
                    visit.seat.player and name == action.by and record.name != visit.seat.name
                )
                if takes and not anothers and visit.seat.may_set(action, name):
                    yield title, action, visit.url(f"act/{id}", **{f"f.{name}": record.name})
                    break


def sheet_url(visit: Visit, record: Record) -> str:
    return visit.url("sheet", section=record.section, name=key_of(record)[1] or None)
