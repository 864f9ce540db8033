"""Playing a move of the GM's own. It is an action like any other, and gets all that they get."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import islice, product
from typing import TYPE_CHECKING, Annotated, Any

from dantian.engine import Among, Character, Solved, Table, action
from dantian.engine.move import Move, Played
from dantian.errors import Forbidden, Illegal, Invalid, Way

if TYPE_CHECKING:
    from dantian.sheets.move_run import Playing

_MOST_OFFERED = 12


def _candidates(table: Table[Any], given: Mapping[str, Any]) -> Iterable[Move]:
    """Against someone, only those that take a target: a long list must not crowd them out."""
    moves = table.all(Move)
    return [move for move in moves if _may_aim(table, move)] if "against" in given else moves


def _may_aim(table: Table[Any], move: Move) -> bool:
    from dantian.sheets.move_run import facts_of

    try:
        return facts_of(table, move).needs.target
    except Forbidden:
        return bool(move.open)  # It leads to one that players cannot read.


def _fillings(table: Table[Any], given: Mapping[str, Any]) -> Iterable[str]:
    from dantian.sheets.move_run import facts_of

    every = facts_of(table, given["move"]).blanks if "move" in given else {}
    blanks = {name: choices for name, choices in every.items() if choices}
    ways = islice(product(*blanks.values()), _MOST_OFFERED) if blanks else ()
    return (", ".join(map("=".join, zip(blanks, way, strict=True))) for way in ways)


@action(by="character", open=["against", "with_", "invoke"], offer=["against"])
def play(
    table: Table[Any],
    move: Annotated[Move, Among(_candidates)],
    character: Character | None = None,
    *,
    against: Character | None = None,
    with_: Annotated[tuple[str, ...], Among(_fillings)] = (),
    invoke: tuple[str, ...] = (),
) -> Played:
    """Play one of your own moves, or roll on one of your tables.

    Args:
        move: The move or the table.
        character: Who makes it. A table needs no one.
        against: Its target.
        with_: A blank and its value, as BLANK=VALUE.
        invoke: A trait or an effect with uses, to call on for it.

    Example:
        Forage Asha
        Test Asha --with stat=wits
        Weather
    """
    return _begun(table, move, character, against, with_).play(move, invoke)


@play.solver
def _odds(
    table: Table[Any],
    move: Move,
    character: Character | None = None,
    *,
    against: Character | None = None,
    with_: tuple[str, ...] = (),
    invoke: tuple[str, ...] = (),
) -> Solved | None:
    return _begun(table, move, character, against, with_).odds(move, invoke)


def _begun(
    table: Table[Any],
    move: Move,
    character: Character | None,
    against: Character | None,
    with_: Iterable[str],
) -> Playing:
    from dantian.sheets.move_run import Playing, facts_of, filled_blanks

    if table.by_player and not move.open:
        raise Illegal(f"Only the GM can roll {move.name}.", field="move")
    facts = facts_of(table, move)
    if facts.needs.actor and character is None:
        raise Invalid(f"Say who makes {move.name}.", field="character")
    if facts.needs.target and against is None:
        raise Invalid(f"{move.name} needs a target.", Way("name one", "against"), field="against")
    if against and not facts.needs.target:
        raise Invalid(f"{move.name} has no target.", field="against")
    if against and against == character:
        raise Invalid(f"{move.name} is made against someone else.", field="against")
    actor = character if facts.needs.actor or move.open else None
    table.title(
        f"{actor}: {move}{f' against {against}' if against else ''}" if actor else f"{move}",
        *filter(None, (move, actor, against)),
    )
    playing = Playing(table, actor, against, filled_blanks(table, facts.blanks, with_))
    playing.check(facts.values)
    return playing
