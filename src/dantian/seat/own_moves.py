"""The GM's own moves and tables: what each asks for, and trying one out before it is saved."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from math import inf
from typing import Any, NamedTuple

from msgspec import structs

from dantian.engine import Character, Table
from dantian.engine.move import Move, Outcome
from dantian.engine.schema.plain import plain
from dantian.engine.schema.shapes import each_fault, fields_of, trusting
from dantian.engine.sheets import key_of
from dantian.engine.world import World
from dantian.errors import Invalid, Refused
from dantian.moves.bands import Band, band_of
from dantian.moves.checks import chain, needs, numbered
from dantian.moves.rolls import spelled_out
from dantian.moves.values import numbers_on
from dantian.play.permission import THE_GM, Who
from dantian.play.rehearsal import rehearse
from dantian.store.steps import Play

_TRIALS = 2000
_MOST_READ = 12
"""A game's characters have much the same fields, so only so many are searched for numbers."""


class Playable(NamedTuple):
    """What a move asks for, with all that can follow it."""

    id: str
    name: str
    actor: bool
    target: bool
    blanks: dict[str, tuple[str, ...]]
    open: bool
    follows: bool
    """Another move leads to it."""


@dataclass
class Tryout:
    """What is known of a move that is still being written."""

    faults: list[Refused] = field(default_factory=list)
    """Why it could not be saved."""
    understood: Move | None = None
    """As it would be saved."""
    chances: list[float | None] = field(default_factory=list)
    """Of each outcome in turn; None where its totals cannot be read."""
    uncovered: float = 0
    """The chance of a total that no outcome has."""
    exact: bool = True
    unknown: str = ""
    """Why there are no chances."""
    actor: bool = False
    target: bool = False
    """Whether the chances depend on who makes it, and against whom."""


@dataclass(frozen=True)
class OwnMoves:
    _world: World
    _who: Who = THE_GM
    _compute: Callable[[Callable[[], Any]], Any] = lambda question: question()

    def playable(self) -> dict[str, Playable]:
        """By id: every move for the GM, and the open ones for anyone else."""
        table, found = Table[Any](self._world), {}
        moves = [m for m in table.all(Move) if self._who.role == "gm" or _is_public(m)]
        followers = {outcome.then for move in moves for outcome in move.outcomes}
        for move in moves:
            every, id = [*chain(table, move)], self._world.id_of(key_of(move)) or ""
            actor, target = map(any, zip(*map(needs, every), strict=True))
            blanks = {name: held for each in every[::-1] for name, held in each.blanks.items()}
            name = move.name if self._who.role == "gm" else move.known_as
            follows = move.name in followers
            found[id] = Playable(id, name, actor, target, blanks, bool(move.open), follows)
        return found

    def numbers(self) -> list[str]:
        """The names of the numbers that a move can read or change."""
        self._who.require_gm("write a move")
        table = Table[Any](self._world)
        cast = sorted(table.all(Character), key=lambda who: not who.player)
        names = [name for who in cast for name in who.counters]
        names += (name for who in cast[:_MOST_READ] for name in numbers_on(table, who))
        return list(dict.fromkeys(names))

    def try_out(
        self, write: Play, character: str = "", against: str = "", blanks: Mapping[str, str] = {}
    ) -> Tryout:
        """Check the request that would save a move, and price its outcomes. Nothing is saved.

        The chances need only the roll, so they are given while the rest is unfinished.
        """
        self._who.require_gm("write a move")
        asked = partial(_try_out, self._world, write, character, against, dict(blanks))
        tryout: Tryout = self._compute(asked)
        return tryout


def _is_public(move: Move) -> bool:
    return bool(move.open) and not (move.hidden or move.unmet)


def _try_out(
    world: World, write: Play, character: str, against: str, blanks: Mapping[str, str]
) -> Tryout:
    tryout, values = Tryout(), write.args["values"]
    try:
        saved = rehearse(write, world, 0).table
        tryout.understood = saved.find(Move, values["name"])
    except Refused as error:
        tryout.faults = each_fault(error)
    try:
        _price(tryout, world, write, {"character": character, "against": against}, blanks)
    except Refused as error:
        tryout.unknown = error.cause
    return tryout


def _price(
    tryout: Tryout, world: World, write: Play, who: Mapping[str, str], blanks: Mapping[str, str]
) -> None:
    """Play a stand-in that has the move's roll, and an outcome for each stretch of totals."""
    from dantian.seat.studies.forecast import forecast

    values, was = write.args["values"], write.args.get("was")
    rolled = {key: values[key] for key in ("roll", "beats", "blanks") if key in values}
    rows = [{"on": row.get("on", "")} for row in values.get("outcomes", ())]
    # Under its old name, the effects that name it still count.
    name = world.locate([Move.section], was)[1] if was else values["name"]
    move = fields_of(Move).read({"name": name, "outcomes": rows} | rolled, trusting)
    move = numbered(spelled_out(move))
    bands = dict(_bands(move.outcomes))
    stretches = _stretches([band for band in bands.values() if band])
    outcomes = tuple(Outcome(on=str(each), name=f"#{n}") for n, each in enumerate(stretches))
    move = structs.replace(move, outcomes=outcomes, open=True)
    tryout.actor, tryout.target = needs(move)
    if (tryout.actor and not who["character"]) or (tryout.target and not who["against"]):
        raise Invalid("It reads a character's sheet, so add a character to see its chances.")
    standing = {"section": Move.section, "values": plain(move, exact=True), "was": was}
    table = rehearse(Play("write", standing), world, 0).table
    args: dict[str, Any] = {"move": name, "with_": [f"{k}={v}" for k, v in blanks.items()]}
    args |= {key: id for key, id in who.items() if id and (key == "character" or tryout.target)}
    odds = forecast(table.world, Play("play", args, seed=1), otherwise=_TRIALS)
    found = odds["outcome"].chances
    shares = [float(found.get(f"#{n}", 0)) for n in range(len(stretches))]
    lows = [stretch.low for stretch in stretches]
    covered: set[int] = set()
    chances: dict[int, float] = {}
    for row, band in bands.items():
        if band:
            within = range(bisect_left(lows, band.low), bisect_right(lows, band.high))
            chances[row] = sum(shares[n] for n in within)
            covered.update(within)
    rest = sum(share for n, share in enumerate(shares) if n not in covered)
    if (otherwise := next((row for row, band in bands.items() if not band), None)) is not None:
        chances[otherwise], rest = rest, 0
    tryout.chances = [chances.get(row) for row in range(len(rows))]
    tryout.uncovered, tryout.exact = rest, not odds.trials


def _bands(outcomes: Sequence[Outcome]) -> Iterator[tuple[int, Band | None]]:
    """The totals of each row that can be read. None is "otherwise"."""
    for row, outcome in enumerate(outcomes):
        with suppress(Refused):
            yield row, band_of(outcome.on)


def _stretches(bands: Sequence[Band]) -> list[Band]:
    """All totals, cut wherever a band starts or ends."""
    cuts = sorted({-inf, inf, *(band.low for band in bands), *(band.high + 1 for band in bands)})
    return [Band(low, after - 1) for low, after in pairwise(cuts)]
