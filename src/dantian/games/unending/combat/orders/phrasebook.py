"""Tactics and stops as pick-lists, and a box of them as it is read."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, get_args

from msgspec import structs

from dantian.engine.schema.marks import Worded
from dantian.errors import Refused
from dantian.games.unending.combat.moment import (
    FOE,
    STOCKS,
    Answering,
    Facing,
    LastRound,
    Out,
    Result,
    Rounds,
    Tempo,
)
from dantian.games.unending.combat.orders.cast import Cast
from dantian.games.unending.combat.orders.given import owner_of, read_tactic, rivals_in
from dantian.games.unending.combat.orders.pinning import PINNED_NAMES, PINNED_TACTIC
from dantian.games.unending.combat.orders.stops import Stop, read_stop
from dantian.games.unending.combat.orders.understood import Understood
from dantian.games.unending.combat.sides import staged
from dantian.games.unending.combat.tactic import VERBS, Order, Tactic, Verb
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets.fight import Fight
from dantian.reading.picking import (
    Blank,
    Kind,
    Menu,
    Phrasebook,
    Picks,
    Readback,
    Unfinished,
    Values,
    comparison,
    named,
    plain_kind,
)

Sheets = Mapping[str, Sequence[Any]]


class TacticBook(Phrasebook):
    noun = "orders"

    def __init__(self, table: Table, fight: Fight, whose: Sequence[str], *, rivals: bool = False):
        """With `rivals`, each line or plan is a tactic of its own for the one fighter."""
        self._table, self._fight, self._whose, self._rivals = table, fight, whose, rivals

    def passages(self, text: str) -> list[str]:
        """One fighter's lines are read together."""
        lines = super().passages(text)
        if self._rivals:
            return [text for _, text in rivals_in(lines)]
        by_owner: dict[str, list[str]] = {}
        for line in lines:
            try:
                owner = owner_of(self._table, self._fight, line)[0]
            except Refused:
                owner = line
            by_owner.setdefault(owner, []).append(line)
        return ["\n".join(own) for own in by_owner.values()]

    def _understood(self, passage: str) -> tuple[str, Understood]:
        owned = [owner_of(self._table, self._fight, line) for line in passage.splitlines()]
        name, texts = owned[0][0], [text for _, text in owned]
        return name, read_tactic(self._table, self._fight, name, texts, "best", self._fight.round)

    def understand(self, passage: str) -> Readback:
        name, read = self._understood(passage)
        rule = str(read.tactic) if self._rivals else f"{name}: {read.tactic}"
        return Readback([rule], remark=" ".join(read.notices))

    def readable(self, passage: str) -> str:
        # The reader is large, and most commands have no orders to read.
        from dantian.games.unending.combat.orders.offers import nearest_orders

        return nearest_orders(passage, lambda text: self._understood(text)[1].tactic)

    def picks(self, passage: str) -> Picks:
        if not (passage := self.readable(passage)):
            return Picks()
        name, read = self._understood(passage)
        about: Values = {"whose": [name], "style": [read.tactic.style]}
        menu = self.menu(about)
        return Picks(about, [menu.clause(order, order.when) for order in read.tactic.orders])

    def write(self, picks: Picks, passage: str) -> str:
        menu = self.menu(picks.about)
        about = {blank.key: blank.value(picks.about) for blank in menu.about}
        orders = [order._replace(when=when) for order, when in map(menu.made, picks.clauses)]
        if not orders and about["style"] == "best":
            return ""
        tactic = Tactic(tuple(orders), about["style"])
        return str(tactic) if self._rivals else f"{about['whose']}: {tactic}"

    def menu(self, about: Values) -> Menu:
        whose = Blank("whose", "Whose", options=named(self._whose), usual=self._whose[0])
        styles = {"best": "play best", "greedy": "play greedily"}
        style = Blank("style", "Otherwise", options=styles, usual="best")
        name = "".join(whose.texts(about)) or whose.usual
        foes = self._fight.foes(name)
        cast = Cast.of(self._table, name, [n for n in self._fight.fighters if n not in foes], foes)
        deeds = [kind for verb in VERBS for kind in _deeds(cast, verb)]
        return Menu(deeds, _tests(cast), [style] if self._rivals else [whose, style])


def _deeds(cast: Cast, verb: Verb) -> list[Kind]:
    names = cast.foes if verb == "target" else [thing.name for thing in cast.named(verb)]
    if verb == "yield":
        blanks = []
    elif names:
        blanks = [Blank("what", "Whom" if verb == "target" else "Which", options=named(names))]
    else:
        return []
    return [
        plain_kind(VERBS[verb], Order, *blanks, verb=verb, never=False),
        plain_kind(f"never {VERBS[verb]}", Order, *blanks, verb=verb, never=True),
    ]


def _tests(cast: Cast) -> list[Kind]:
    others = [*cast.allies, *(cast.foes if cast.foes[1:] else ())]
    whose = Blank("whose", "Whose", options={FOE: "the foe's"} | named(others), unset="our")
    picks = named([*cast.types, *cast.picks])
    kinds = [
        comparison("anam or boxes", whose, Blank("stock", "What", options=named(STOCKS))),
        plain_kind(
            "the foe has picked", Answering, Blank("pick", "Pick", options=picks, other=True)
        ),
        _rounds(),
        plain_kind("we have the tempo", Tempo, whose=""),
        plain_kind("the foe has the tempo", Tempo, whose=FOE),
        plain_kind(
            "the last round", LastRound, Blank("result", "We", options=named(get_args(Result)))
        ),
        plain_kind(
            "the foe is", Facing, Blank("name", "Who", options=named(cast.foes), other=True)
        ),
    ]
    if others:
        kinds.append(plain_kind("someone is out", Out, Blank("name", "Who", options=named(others))))
    return kinds


def _rounds() -> Kind:
    def make(first: int, last: int | None) -> Rounds:
        if last is not None and last < first:
            raise Unfinished("The last round comes before the first.")
        return Rounds(first, last)

    blanks = Blank("first", "From", "count", usual="1"), Blank("last", "To", "count", unset="end")
    return structs.replace(plain_kind("the round", Rounds, *blanks), make=make)


class StopBook(Phrasebook):
    noun = "when to stop"

    def __init__(self, table: Table, fight: Fight) -> None:
        self._table, self._fight = table, fight

    def understand(self, passage: str) -> Readback:
        return Readback([f"stop {read_stop(self._table, self._fight, passage)}"])

    def picks(self, passage: str) -> Picks:
        if not (passage := self.readable(passage)):
            return Picks()
        stop = read_stop(self._table, self._fight, passage)
        return Picks({}, [self.menu({}).clause(stop, stop.when)])

    def write(self, picks: Picks, passage: str) -> str:
        stops = [Stop(stop.event, when) for stop, when in map(self.menu({}).made, picks.clauses)]
        if any(bool(stop.event) == bool(stop.when) for stop in stops):
            raise Unfinished("Stop at an event, or else on a condition.")
        return "\n".join(map(str, stops))

    def menu(self, about: Values) -> Menu:
        events = [plain_kind(str(Stop(e)), Stop, event=e) for e in ("box", "injury", "fall")]
        whose = Blank("whose", "Whose", options=named(self._fight.fighters))
        test = comparison("anam or boxes", whose, Blank("stock", "What", options=named(STOCKS)))
        return Menu([*events, plain_kind("on a condition", Stop, event="")], [test])


def _fight(table: Table, sheets: Sheets) -> Fight:
    artists = tuple(sheets.get("artists") or sheets.get("hero", ()))
    against = tuple(sheets.get("against") or sheets.get("foe", ()))
    unmatched = ("hero" in sheets or "foe" in sheets) and not (artists and against)
    if unmatched or not (artists or against or table.the(Fight).running):
        raise Unfinished("Choose the fighters first.")
    return staged(table, artists, against)[0]


def _anyones(table: Table, sheets: Sheets) -> TacticBook:
    return TacticBook(table, fight := _fight(table, sheets), fight.fighters)


def _rivals(table: Table, sheets: Sheets) -> TacticBook:
    return TacticBook(table, fight := _fight(table, sheets), fight.first[:1], rivals=True)


def _others(table: Table, sheets: Sheets) -> TacticBook:
    return TacticBook(table, fight := _fight(table, sheets), (*fight.second, *fight.first[1:]))


def _stops(table: Table, sheets: Sheets) -> StopBook:
    return StopBook(table, _fight(table, sheets))


Tactics = Annotated[tuple[str, ...], PINNED_TACTIC, Worded(_anyones)]
RivalTactics = Annotated[tuple[str, ...], Worded(_rivals)]
TheirTactics = Annotated[tuple[str, ...], Worded(_others)]
Stops = Annotated[tuple[str, ...], PINNED_NAMES, Worded(_stops)]
