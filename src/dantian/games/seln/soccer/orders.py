"""A round's orders, given in advance. What can be seen to be illegal is refused before the dice."""

from collections.abc import Iterable
from typing import cast, get_args

from dantian.engine import labelled
from dantian.errors import Illegal, Invalid, Refused
from dantian.games.seln.soccer.deciding import by_name
from dantian.games.seln.soccer.pitch import Athlete, Pitch
from dantian.games.seln.soccer.referee import INTERFERENCE
from dantian.games.seln.terms import ELEMENTS, UPKEEP, Outcome
from dantian.names import fold, match

_BARE = {
    "stay": ("move", "stay"),
    "score": ("strike", "score"),
    "pass": ("strike", "pass"),
    "leave": ("become", "leave"),
    **{way: ("interfere", way) for way in INTERFERENCE},
}
_VERBS = ("move", "intercept", "reinforce", "grant", "send", "pay", "become")


def give_orders(pitch: Pitch, orders: Iterable[str]) -> None:
    """Each is a player's name, a colon, and what they do: "Wren: move foe field, score"."""
    roster = by_name(pitch.roster)
    for text in orders:
        name, colon, wishes = text.rpartition(":")
        if not colon:
            raise Invalid(
                f'Write "{text[:40]}" as a name, a colon and orders: "Wren: stay, argue".'
            )
        who = roster[match(name, roster, "player in this match")]
        if who.out:
            raise Illegal(f"{who.name} has left the field, and takes no orders.")
        who.side.ordered = True
        for wish in wishes.split(","):
            topic, value = _read(pitch, who, fold(wish))
            if who.orders.setdefault(topic, value) != value:
                raise Illegal(f'{who.name} can {topic} only once a round. Drop "{wish.strip()}".')
    for who in pitch.playing:
        try:
            _check(pitch, who)
        except Refused as error:
            raise error.within(who.name) from None


def _read(pitch: Pitch, who: Athlete, wish: str) -> tuple[str, str]:
    """The topic of the decision that an order settles, and the option that it picks."""
    verb, _, rest = wish.partition(" ")
    if verb not in _VERBS:
        verb = match(wish.replace("-", " "), [*_BARE, *_VERBS], "order")
    if verb in _BARE:
        return _BARE[verb]
    if verb in ("move", "send"):
        return verb, _zone(pitch, who, rest.removeprefix("to "), verb)
    if verb == "intercept":
        return verb, match(rest, [*by_name(who.side.foes.playing), "no one"], "foe on the field")
    if verb == "reinforce":
        allies = [ally.name for ally in who.side.playing if ally is not who]
        return "strike", match(rest, allies, "ally on the field")
    if verb == "become":
        return verb, match(rest, UPKEEP, "position")
    return verb, match(rest, ELEMENTS, "element")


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
    for topic, needed in (("strike", "striker"), ("intercept", pitch.rules.intercepting)):
        if topic in orders and position not in (needed, None):
            deed = "score or reinforce" if topic == "strike" else topic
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
