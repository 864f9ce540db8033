"""A round's orders, given in advance. What can be seen to be illegal is refused before the dice."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, cast, get_args

from dantian.engine import entry_named, knows, labelled, uses_left
from dantian.errors import Illegal, Invalid, Refused
from dantian.games.seln.invocation import at_hand
from dantian.games.seln.rules import Table
from dantian.games.seln.sheets import Match, Order
from dantian.games.seln.soccer.contests import bonus_ki_label, spendable_ki
from dantian.games.seln.soccer.deciding import by_name
from dantian.games.seln.soccer.pitch import Athlete, Pitch
from dantian.games.seln.terms import BARE, DEEDS, ELEMENTS, UPKEEP, ZONES, Outcome, spoken
from dantian.names import fold, listed, match, same

_VERBS = ("move", "intercept", "reinforce", "grant", "send", "pay", "become", "spend")
_WITHDRAWN = "none"


def give_orders(pitch: Pitch, orders: Iterable[str]) -> None:
    """The storyteller's, each a name, a colon and what to do: "Wren: move foe field, score"."""
    given: dict[Athlete, list[str]] = {}
    for text in orders:
        name, colon, wishes = text.rpartition(":")
        if not colon:
            cause = f'Write "{text[:40]}" as a name, a colon and orders: "Wren: stay, argue".'
            raise Invalid(cause, field="order")
        given.setdefault(_named(name, pitch.roster, "player in this match"), []).append(wishes)
    for who, lines in given.items():
        _instruct(pitch, who, lines)
        for teammate in who.side.roster:
            teammate.ordered |= who.side.control == "manual"


def leave_orders(pitch: Pitch, who: Athlete, wishes: Sequence[str]) -> str:
    """Add to the orders on a player's sheet, and give them all in words."""
    if list(map(fold, wishes)) != [_WITHDRAWN]:
        _recall(pitch, who)
        _instruct(pitch, who, wishes)
    elif not who.sheet.orders:
        raise Illegal(f"{who.name} has no orders to take back.", field="orders")
    # A zone is kept by its end of the pitch, since its name is a team's.
    ends = dict(zip(pitch.zone_names, ZONES, strict=True))
    kept = (Order(topic, ends.get(pick, pick)) for topic, pick in who.orders.items())
    pitch.table.update(who.sheet, orders=tuple(kept))
    return ", ".join(map(spoken, who.orders, who.orders.values())) or _WITHDRAWN


def take_orders(pitch: Pitch) -> None:
    """As a round begins, what the players left on their sheets is used up."""
    for who in pitch.roster:
        if knows(who.sheet, "orders") and who.sheet.orders:
            _recall(pitch, who)
            who.ordered = True
            pitch.table.update(who.sheet, orders=())


def likely_orders(table: Table, given: Mapping[str, Any]) -> list[str]:
    if "who" not in given or not (match := table.the(Match)).on_pitch(given["who"].name):
        return []
    team = match.team_of(given["who"].name)
    foes = [p.name for squad in match.squads for p in squad.players if p.name not in team]
    return [
        *(f"move {zone}" for zone in match.zone_names),
        *BARE,
        *(f"reinforce {ally}" for ally in team),
        *(f"intercept {foe}" for foe in foes),
        *(f"spend Bonus Ki on {deed}" for deed in DEEDS),
        _WITHDRAWN,
    ]


def _recall(pitch: Pitch, who: Athlete) -> None:
    names: dict[str, str] = dict(zip(ZONES, pitch.zone_names, strict=True))
    who.orders = {order.topic: names.get(order.pick, order.pick) for order in who.sheet.orders}


def _instruct(pitch: Pitch, who: Athlete, wishes: Iterable[str]) -> None:
    if who.out:
        raise Illegal(f"{who.name} has left the field, and takes no orders.")
    orders: dict[str, str] = {}
    for wish in ",".join(wishes).split(","):
        topic, pick = _read(pitch, who, fold(wish))
        if orders.setdefault(topic, pick) != pick:
            raise Illegal(f'{who.name} can {topic} only once a round. Drop "{wish.strip()}".')
    who.orders |= orders
    try:
        _check(pitch, who)
    except Refused as error:
        raise error.within(who.name) from None


def _named(text: str, athletes: Iterable[Athlete], what: str) -> Athlete:
    """An alias or an earlier name will do."""
    athletes = list(athletes)
    others = {label: a for a in athletes for label in (*a.sheet.formerly, a.sheet.alias) if label}
    if not same(text, by_name(athletes)) and (other := same(text, others)):
        return others[other]
    return entry_named(athletes, text, what)


def _read(pitch: Pitch, who: Athlete, wish: str) -> tuple[str, str]:
    """The topic of the decision that an order settles, and the option that it picks."""
    verb, _, rest = wish.partition(" ")
    if verb not in _VERBS:
        verb = match(wish.replace("-", " "), [*BARE, *_VERBS], "order")
    if verb in BARE:
        return BARE[verb]
    if verb in ("move", "send"):
        return verb, _zone(pitch, who, rest.removeprefix("to "), verb)
    if verb == "intercept":
        foes = who.side.foes.playing
        return verb, rest if rest == "no one" else _named(rest, foes, "foe on the field").name
    if verb == "reinforce":
        allies = (ally for ally in who.side.playing if ally is not who)
        return "strike", _named(rest, allies, "ally on the field").name
    if verb == "spend":
        return _spending(pitch, who, rest)
    if verb == "become":
        return verb, match(rest, UPKEEP, "position")
    return verb, match(rest, ELEMENTS, "element")


def _spending(pitch: Pitch, who: Athlete, text: str) -> tuple[str, str]:
    what, on, deed = text.rpartition(" on ")
    if not on:
        raise Invalid(
            f'Say what it is spent on, as in "spend Bonus Ki on shot": {listed(DEEDS, "or")}.'
        )
    topic = f"spend on {match(deed, DEEDS, 'Challenge of a match')}"
    if ki := re.fullmatch(r"(?:([1-9]) |a )?bonus[ -]ki", what):
        if (count := int(ki[1] or 1)) > spendable_ki(pitch, who):
            raise Illegal(f"{who.name} can spend {spendable_ki(pitch, who)} Bonus Ki, not {count}.")
        return topic, bonus_ki_label(count)
    limited = (each for each in at_hand(pitch.table, who.sheet) if uses_left(who.sheet, each))
    return topic, entry_named(limited, what, "effect with uses left").name


def _zone(pitch: Pitch, who: Athlete, text: str, verb: str) -> str:
    halves = (*who.side.half, *who.side.foes.half)
    zones = dict(zip(("own goal", "own field", "foe goal", "foe field"), halves, strict=True))
    zones |= pitch.named(range(len(pitch.zone_names)))
    zone = zones[match(text, zones, "zone")]
    if zone in pitch.destroyed:
        raise Illegal(f"{pitch.zone_names[zone]} is destroyed, and no one may stand there.")
    return "stay" if verb == "move" and zone == who.zone else pitch.zone_names[zone]


def _check(pitch: Pitch, who: Athlete) -> None:
    orders, upkeep = who.orders, int(who.side.boon != "no costs")
    stays_on = not upkeep or who.charge[UPKEEP[who.position]]
    if "become" in orders and stays_on:
        raise Illegal("Only a player who cannot pay upkeep changes position or leaves.")
    # With no order for it, a forced change of position could be to anything.
    position = who.position if stays_on else orders.get("become")
    if position in UPKEEP and not stays_on and not who.charge[UPKEEP[position]]:
        raise Illegal(f"There is no Charge for the upkeep of a {position}. Choose another.")
    needs = {"strike": "striker", "spend on shot": "striker", "spend on pummel": "breaker"}
    needs |= dict.fromkeys(("intercept", "spend on intercept"), pitch.rules.intercepting)
    for topic, needed in needs.items():
        if topic in orders and position not in (needed, None):
            deed = (
                "score or reinforce"
                if needed == "striker" and "intercept" not in topic
                else topic.split()[-1]
            )
            raise Illegal(f"Only {needed.title()}s {deed}.")
    zone = pitch.named(pitch.standing).get(orders.get("move", "stay"), who.zone)
    if zone != who.zone and who.pinned:
        raise Illegal("A player who faked an injury may not move this round.")
    if zone != who.zone and (fare := pitch.fare(who, zone)) > who.stamina - upkeep:
        left = max(who.stamina - upkeep, 0)
        raise Illegal(f"That move costs {fare} Charge, and upkeep leaves {left}. Go less far.")
    if orders.get("strike") == "score" and zone not in who.side.foes.half:
        raise Illegal('A Striker scores only from the foes\' two zones. Add "move foe field".')


def overrule(pitch: Pitch, rulings: Iterable[str]) -> None:
    """Each is a roll's label and its outcome: "Wren shoots=success"."""
    for text in rulings:
        label, outcome = labelled(text, '"Wren shoots=success"')
        pitch.overruled[fold(label)] = cast(Outcome, match(outcome, get_args(Outcome), "outcome"))
