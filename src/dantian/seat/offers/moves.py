"""What a seat may do now. It is asked of the rules, and never written a second time."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from msgspec import Struct

from dantian.engine import Action, Game, Panels, Table
from dantian.engine.action import Parameter
from dantian.engine.binding import bind
from dantian.engine.sheets import Record, Sheet, key_of
from dantian.engine.world import World
from dantian.play.permission import Who
from dantian.play.waiting import holder
from dantian.seat.offers.probing import (
    Candidate,
    Chosen,
    Move,
    Search,
    in_turn,
    is_group,
    sections_of,
)
from dantian.seat.view import View

_MOST_PER_ACTION = 60
_TRIES_PER_VALUE = 20
_LEADS = 4


class Offer(Struct):
    """A whole legal move. It can be played as it is."""

    label: str
    action: str
    args: dict[str, Any]
    words: dict[str, str]
    """Each argument as the seat calls it."""


class Opening(Struct):
    """An action that may be legal, once it has been given what cannot be listed."""

    label: str
    action: str
    args: dict[str, Any]
    words: dict[str, str]
    needs: list[str]


class Barred(Struct):
    """A move that could be aimed at a sheet, and why it cannot be just now."""

    action: str
    why: str


class OffersView(View, kw_only=True):
    offers: list[Offer]
    openings: list[Opening]
    more: list[str]
    """The actions that have more offers than are listed. Ask for their legal values."""
    barred: list[Barred] = []
    """About a sheet: the characters' moves on it that the rules refuse."""


class Value(Struct):
    label: str
    value: Any
    """As a request takes it. A sheet is its id."""


class ValuesView(View, kw_only=True):
    """`values` is null if they cannot be listed, as with free text."""

    values: list[Value] | None


class Listing(NamedTuple):
    """A sheet that can be pointed at."""

    id: str
    section: str
    name: str
    player: bool


def _in_order(moves: list[Move], action: Action[..., Any]) -> list[Move]:
    """Those that begin alike together, and the plainest of them first."""
    seen = dict.fromkeys((name, c.label) for chosen, _ in moves for name, c in chosen.items())
    rank = {choice: place for place, choice in enumerate(seen)}

    def key(move: Move) -> list[int]:
        return [rank[n, move[0][n].label] if n in move[0] else -1 for n in action.parameters]

    return sorted(moves, key=key)


def subject_of(action: Action[..., Any], game: Game) -> str:
    """The argument that holds the character whose move this is, or "" if it is no one's."""
    if action.by in action.parameters:
        return str(action.by)
    for name, parameter in list(action.parameters.items())[:1]:
        sections = game.sections(sections_of(parameter.item))
        if parameter.required and not parameter.many and set(sections) & set(game.characters):
            return name
    return ""


def group_of(action: Action[..., Any]) -> str:
    """The argument that holds several sheets who act together, such as a side, if it has one."""
    return next((name for name, each in action.parameters.items() if is_group(each)), "")


def is_contest(action: Action[..., Any]) -> bool:
    """Whether it plays out a whole fight, so that its odds say who would win."""
    return bool(action.solve and action.holds and group_of(action))


def _starts(search: Search, about: Record | None, actor: Record | None) -> Iterator[Chosen]:
    """Where to search from: who acts, and the sheet that it is done to."""
    action, world, who = search.action, search.table.world, search.who
    subject = subject_of(action, world.game)
    if about and subject and not actor and (own := search.taking(subject, about)):
        yield own
    starts: list[Chosen] = [{}]
    if subject and (actor or action.by):
        candidates = [actor] if actor else _leads(world, who, action.parameters[subject])
        starts = [
            start
            for each in candidates
            if each != about and (start := search.taking(subject, each))
        ]
    if not about:
        yield from starts
        return
    sheets = [
        parameter
        for name, parameter in action.parameters.items()
        if name != subject and sections_of(parameter.item) and who.may_set(action, name)
    ]
    # An option that only refines a move, such as who looks on, is not what the move is aimed at.
    others = [p.name for p in sheets if p is sheets[0] or p.required or p.name in action.offer]
    for start in starts:
        targets = (search.taking(name, about, start) for name in others)
        yield from ({**start, **target} for target in islice(filter(None, targets), 1))


def _leads(world: World, who: Who, subject: Parameter) -> Sequence[Record]:
    """A player's own character; for the GM, whoever is due to act or leads the story."""
    if who.id:
        return [sheet for sheet in world.players() if world.id_of(key_of(sheet)) == who.id]
    due, cast = Table[Any](world).survey(_due), world.records(*sections_of(subject.item))
    players = [each for each in world.players() if each.name not in due]
    return ([each for each in cast if each.name in due] + players or cast)[:_LEADS]


def _due(table: Table[Any]) -> set[str]:
    boards = (block for block in table.world.game.board(table) if isinstance(block, Panels))
    return {panel.title for block in boards for panel in block.panels if panel.active}


def offers(
    real: World,
    known: World,
    who: Who,
    actions: Mapping[str, Action[..., Any]],
    about: Record | None,
    actor: Record | None,
) -> OffersView:
    view, table = OffersView(offers=[], openings=[], more=[]), Table[Any](known)
    for id, action in actions.items():
        if action.query or action.edit or holder(real, action):
            continue
        search, seen = Search(action, table, who), set()
        found = in_turn(map(search.offers, _starts(search, about, actor)))
        for chosen, needs in _in_order(list(islice(found, _MOST_PER_ACTION)), action):
            label, args = search.label(chosen), {name: c.given for name, c in chosen.items()}
            words = {name: choice.label for name, choice in chosen.items()}
            if label not in seen and needs:
                view.openings.append(Opening(label, id, args, words, needs))
            elif label not in seen:
                view.offers.append(Offer(label, id, args, words))
            seen.add(label)
        if search.tries <= 0 or next(found, None) is not None:
            view.more.append(id)
        elif about and action.by and search.refusal and not seen:
            view.barred.append(Barred(id, search.refusal))
    return view


def roster(known: World) -> list[Listing]:
    players = {key_of(sheet) for sheet in known.players()}
    keys = known.every_key([Sheet.section])
    return [Listing(known.id_of(key) or "", *key, key in players) for key in keys]


def legal_values(
    known: World,
    who: Who,
    action: Action[..., Any],
    args: Mapping[str, Any],
    field: str,
    *,
    now: bool,
) -> list[Value] | None:
    """The values of one argument, given some of the others. With `now`, only those that can lead
    to a legal move as things stand."""
    table: Table[Any] = Table(known)
    name = action.parameter(field).name
    given = {key: value for key, value in args.items() if action.parameter(key).name != name}
    bound = bind(action, given, table, whole=False)
    chosen = {
        key: Candidate("", None, held) for key, held in bound.values.items() if held is not None
    }
    search = Search(action, table, who)
    if (first := search.first_needed(name, chosen)) != name:
        actors = search.choices(first, chosen) or []
        chosen |= {first: actors[0]} if len(actors) == 1 else {}
    if (choices := search.choices(name, chosen)) is None:
        return None
    many = action.parameters[name].many

    def leads_on(choice: Candidate) -> bool:
        if now and action.query and isinstance(choice.held, Record):
            # A query is too slow to try, but none sets a sheet against itself.
            return all(other.held != choice.held for other in chosen.values())
        if not now or action.query or action.edit or is_group(action.parameters[name]):
            return True
        search.tries = _TRIES_PER_VALUE
        return next(search.moves({**chosen, name: choice}), None) is not None or search.tries <= 0

    return [Value(c.label, c.given[0] if many else c.given) for c in choices if leads_on(c)]
