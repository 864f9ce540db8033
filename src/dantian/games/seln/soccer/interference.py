"""Interfering with the referee, for Favor or for a say in where the referee goes."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from dantian.dice import Sum
from dantian.games.seln.rules import Rules
from dantian.games.seln.sheets import Claim
from dantian.games.seln.soccer import coach
from dantian.games.seln.soccer.contests import contest
from dantian.games.seln.soccer.deciding import decide
from dantian.games.seln.soccer.pitch import Athlete, Pitch, Side
from dantian.games.seln.terms import INTERFERENCE, ZONES, Element
from dantian.names import listed

_DOING = {"air": "argues", "water": "fakes an injury", "earth": "intimidates", "fire": "shows off"}
_HINTS = {
    None: "leave the referee alone",
    "air": "Air: lower the foes' Favor",
    "water": "Water: keep the referee here next round",
    "earth": "Earth: keep the referee away next round",
    "fire": "Fire: raise your own Favor",
}


class _Bid(NamedTuple):
    """A claim on the referee that has yet to be weighed against the others."""

    who: Athlete
    result: int
    called_to: int | None = None
    """Without a zone to go to, it bars the player's own."""


def interfere(pitch: Pitch) -> None:
    """Acting at once, all choose before any rolls, and Favor moves by the sum of what they did."""
    near = [who for who in pitch.playing if who.zone == pitch.referee and not who.helpless]
    near = [who for who in near if not who.watched or pitch.rules.watched_may_interfere]
    if near:
        pitch.begin("interference")
    bids: list[_Bid] = []
    for together in [near] if pitch.at_once else [[who] for who in near]:
        shifts: Counter[Side] = Counter()
        for who, element in [(who, _chosen(pitch, who)) for who in together]:
            if element:
                bids += _sway(pitch, who, element, shifts)
        for side, amount in shifts.items():
            _shift_favor(pitch, side, amount)
    _heed(pitch, bids)


def _chosen(pitch: Pitch, who: Athlete) -> Element | None:
    options: dict[str, Element | None] = {"no": None, **INTERFERENCE}
    question = f"Does {who.name} interfere with the referee?"
    return decide(
        pitch,
        who,
        "interfere",
        question,
        options,
        lambda: coach.interference(pitch, who),
        _HINTS.__getitem__,
    )


def _sway(pitch: Pitch, who: Athlete, element: Element, shifts: Counter[Side]) -> Iterator[_Bid]:
    went = contest(pitch, who, element, "interference", _DOING[element], None)
    flourish, say = went.outcome == "flourish", pitch.table.say
    if went.outcome == "disaster":
        shifts[who.side.foes] += 1
    elif went.succeeded and element == "water":
        who.pinned = not flourish
        say(f"The referee is to stay here next round{'' if flourish else f', as is {who.name}'}.")
        yield _Bid(who, went.total, who.zone)
    elif flourish and element == "earth":
        question, zones = "Where does the referee go next round?", pitch.named(pitch.standing)
        zone = decide(
            pitch, who, "send", question, zones, lambda: coach.referee_zone(pitch, who.side)
        )
        say(f"The referee is to go to {pitch.zone_names[zone]} next round.")
        yield _Bid(who, went.total, zone)
    elif went.succeeded and element == "earth":
        say(f"The referee is to keep out of {who.name}'s zone next round.")
        yield _Bid(who, went.total)
    elif went.succeeded:
        amount = pitch.table.roll(Sum(1, 4), f"{who.name}'s Favor") + 1 if flourish else 1
        side, sign = (who.side, 1) if element == "fire" else (who.side.foes, -1)
        shifts[side] += sign * amount


def _shift_favor(pitch: Pitch, side: Side, amount: int) -> None:
    was, below = side.favor, side.favor + amount < 0
    side.favor = 0 if below and not pitch.rules.negative_favor else was + amount
    told = f"{side.name} {amount:+} Favor: {was} -> {side.favor}."
    pitch.table.say(told, house=below and Rules.negative_favor)


def _heed(pitch: Pitch, bids: list[_Bid]) -> None:
    """A claim holds if it outranks every claim that clashes with it."""

    def rank(bid: _Bid) -> tuple[int, int]:
        if pitch.rules.referee_claims == "later":
            return 0, bids.index(bid)
        return bid.result, 0 if pitch.at_once else -bids.index(bid)

    def clash(one: _Bid, other: _Bid) -> bool:
        if not pitch.rules.claims_combine:
            return one is not other
        if one.called_to is None or other.called_to is None:
            # All who interfere stand where the referee is.
            return {one.called_to, other.called_to} == {None, pitch.referee}
        return one.called_to != other.called_to

    held = [bid for bid in bids if all(rank(bid) > rank(o) for o in bids if clash(bid, o))]
    if held:
        calls = (ZONES[bid.called_to] for bid in held if bid.called_to is not None)
        bars = tuple(bid.who.name for bid in held if bid.called_to is None)
        pitch.claim = Claim(called_to=next(calls, None), barred_by=bars)
    if len(held) < len(bids):
        heeded = listed([bid.who.name for bid in held] or ["no one"])
        pitch.table.say(f"The referee heeds {heeded}.", house=Rules.referee_claims)
