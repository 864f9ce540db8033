"""Reading a tactic back without playing it, with all that its orders could be built from."""

from typing import get_args

from msgspec import Struct

from dantian.engine import ANYONE, Grid, action, knows
from dantian.errors import Refused
from dantian.games.unending.combat import moment
from dantian.games.unending.combat.duel import Artists
from dantian.games.unending.combat.orders.cast import Cast
from dantian.games.unending.combat.tactic import VERBS, Order, told
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist
from dantian.games.unending.sheets.fight import Fight
from dantian.reading.condition import Compare, Condition, Joined, Sign, parts_of

_ROUNDS_OFFERED = 5


class Requirement(Struct, frozen=True):
    """One of the tests that must all hold. Only a comparison has more than its `text`."""

    text: str
    whose: str = ""
    stock: str = ""
    sign: str = ""
    number: float | None = None


class Ordered(Struct, frozen=True):
    """Its words are "[never] DEED WHAT [if TEST and TEST]"."""

    text: str
    deed: str
    what: str
    never: bool
    tests: tuple[Requirement, ...]


class Choices(Struct, frozen=True):
    deeds: dict[str, tuple[str, ...]]
    """Each deed that the fighter has something for, with those things."""
    whose: tuple[str, ...]
    """A comparison is "[WHOSE's] STOCK SIGN NUMBER". The fighter's own has no owner."""
    stocks: tuple[str, ...]
    signs: tuple[str, ...]
    tests: tuple[str, ...]
    """The tests that compare no number, each in full."""


class Briefed(Struct, frozen=True):
    tactic: str
    """The orders with semicolons between, which read back to the same tactic."""
    orders: tuple[Ordered, ...]
    style: str
    remarks: tuple[str, ...]
    choices: Choices


@action(book="Combat", by=ANYONE, query=True, open=["against"])
def orders(table: Table, artist: Artist, tactic: str = "", *, against: Artists = ()) -> Briefed:
    """Show how a tactic is understood, without playing it; or with none, what it can name.

    Args:
        artist: Whose tactic it is.
        tactic: Their orders, or a whole plan as it was voted for.
        against: A foe. With none, their foes in the running fight.

    Example:
        "Lan Yue" "Open with Reed. Pop a pill once we're down to 5 anam." --against "Gu Wen"
    """
    from dantian.games.unending.combat.orders.tactics import understand

    table.title(f"{artist}'s orders")
    table.confide(artist.privy)
    cast, opening = _cast(table, artist, against)
    try:
        read, choices = understand(cast, (tactic,), "best", opening), _choices(cast)
    except Refused as error:
        error.field = "tactic"
        raise
    if tactic.strip():
        rows = ((str(n), str(order)) for n, order in enumerate(read.tactic.orders, 1))
        table.show(Grid(("", "The first that applies is heeded"), tuple(rows)))
        table.say(f"{read.tactic.style.title()} play settles the rest.")
    else:
        rows = ((deed, ", ".join(names)) for deed, names in choices.deeds.items())
        table.show(Grid(("Order", "With"), tuple(rows)))
    for notice in read.notices:
        table.say(notice)
    ordered = tuple(map(_ordered, read.tactic.orders))
    return Briefed(str(read.tactic), ordered, read.tactic.style, read.remarks, choices)


def _cast(table: Table, artist: Artist, against: Artists) -> tuple[Cast, int]:
    """With the round in which a sequence would begin."""
    fight, foes = table.the(Fight), tuple(foe.name for foe in against)
    if not knows(fight, "first") or artist.name not in fight.fighters:
        return Cast.of(table, artist.name, (), foes), 1
    fighting = fight.foes(artist.name)
    if foes and set(foes) != set(fighting):
        return Cast.of(table, artist.name, (), foes), 1
    table.confide(fight.audience(table, "first"))
    allies = [name for name in fight.fighters if name not in fighting]
    return Cast.of(table, artist.name, allies, fighting), fight.round


def _ordered(order: Order) -> Ordered:
    tests = tuple(map(_requirement, parts_of(order.when)))
    return Ordered(str(order), VERBS[order.verb], order.what, order.never, tests)


def _requirement(test: Condition) -> Requirement:
    if isinstance(test, Compare):
        return Requirement(told(test), test.whose, test.stock, test.sign, float(test.number))
    return Requirement(f"({told(test)})" if isinstance(test, Joined) else told(test))


def _choices(cast: Cast) -> Choices:
    deeds = {words: tuple(t.name for t in cast.named(verb)) for verb, words in VERBS.items()}
    group = (*cast.allies, *cast.foes) if cast.foes[1:] else cast.allies
    deeds |= {VERBS["yield"]: ("",), VERBS["target"]: cast.foes if cast.foes[1:] else ()}
    rounds = range(1, _ROUNDS_OFFERED + 1)
    tests: list[Condition] = [moment.Rounds(n, n) for n in rounds]
    tests += [moment.Rounds(n) for n in rounds[1:]]
    tests += [moment.Tempo(), moment.Tempo(moment.FOE)]
    tests += map(moment.LastRound, get_args(moment.Result))
    tests += map(moment.Answering, (*cast.types, *(() if cast.closed else cast.picks)))
    tests += map(moment.Facing, deeds[VERBS["target"]])
    tests += map(moment.Out, group)
    return Choices(
        {deed: names for deed, names in deeds.items() if names},
        ("", moment.FOE, *group),
        tuple(moment.STOCKS),
        get_args(Sign),
        tuple(map(str, tests)),
    )
