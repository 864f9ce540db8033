"""Counting each player's moves in a round, around whichever rule they play."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from dantian.engine import EVERYONE, Acted, Character, Table, second_move
from dantian.engine.binding import Bound
from dantian.engine.choices import Pause
from dantian.engine.tape import Probe, Reached
from dantian.sheets.playing import play


@contextmanager
def counting_the_move(table: Table[Any], bound: Bound) -> Iterator[None]:
    """A move counts once it is made, though it may still wait for an answer. Any move of the
    GM's own making counts too."""
    rounds, who = table.world.game.rounds, bound.values.get(bound.action.by or "")
    # Odds and plans are about the move itself, whenever it is made.
    is_players = table.narrating and isinstance(who, Character) and who.player
    action = bound.action
    if not (
        rounds
        and who
        and is_players
        and (action is play or rounds.counts(table, action, bound.values))
    ):
        yield
        return
    if 0 < rounds.limit(table, who) <= table.the(Acted).moves.count(who.name):
        _head_as_the_rule_would(table, bound)
        second_move(table, who, rounds.unit)
    try:
        yield
    except Pause:
        _count(table, who)
        raise
    _count(table, who)


def _head_as_the_rule_would(table: Table[Any], bound: Bound) -> None:
    """Try the rule first, so that the GM is never asked about a move that it would refuse."""
    trial: Table[Any] = Table(table.world, Probe(), table.rules)
    trial.by_player = table.by_player
    with suppress(Reached):
        bound.run(trial)
    table.title(trial.heading)
    table.confide(trial.to)


def _count(table: Table[Any], who: Character) -> None:
    """What the GM plays for someone in secret is not their move."""
    if table.to == EVERYONE or who.name in table.to:
        acted = table.the(Acted)
        table.update(acted, moves=(*acted.moves, who.name))
