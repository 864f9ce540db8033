"""Moving between zones, and whatever waits there."""

from msgspec import Struct

from dantian.engine import GM, action
from dantian.engine.audience import both
from dantian.errors import Illegal
from dantian.games.seln.challenge import Challenge, require_able
from dantian.games.seln.geomancy import stray
from dantian.games.seln.rules import Rules, Table
from dantian.games.seln.rulings import OWN_EDGE, PLAIN, Ruling
from dantian.games.seln.sheets import Cultivator, Trap
from dantian.games.seln.terms import ELEMENTS, zone_key
from dantian.games.seln.traps import meet
from dantian.games.seln.zones import ZoneName, require_off_pitch, zone_meant


class Moved(Struct, frozen=True):
    zone: str
    triggered: tuple[str, ...]
    dodged: tuple[str, ...]
    spotted: tuple[str, ...]
    damage: int


@action(book="Detecting", by="who", open=[*OWN_EDGE, "new", "airborne", "open_water"])
def move(
    table: Table,
    who: Cultivator,
    zone: ZoneName,
    *,
    new: bool = False,
    airborne: bool = False,
    open_water: bool = False,
    ruling: Ruling = PLAIN,
) -> Moved:
    """Move to a zone. Each unknown trap there starts a Fire Challenge against its Stealth.

    Args:
        who: Who moves.
        zone: Where to. Any name will do.
        new: It is a new zone, though its name is much like another's.
        airborne: They go over a kilometre without touching ground, and lose a ley line.
        open_water: They cross a lake or a sea, and lose a ley line.
        bonus_ki: How many Bonus Ki to spend on the first trap, if there is one.

    Example:
        Ilse Ford
    """
    require_off_pitch(table, who)
    if not table.rules.bound_can_move:
        require_able(table, who)
    challenge = Challenge(table, who, ruling, "detect", passive=True)
    zone = zone_meant(table, who, zone, new=new)
    table.title(f"{who} moves to {zone}", who)
    if who.stands_in(zone):
        raise Illegal(f"{who.name} is already at {who.zone}.", field="zone")
    table.update(who, zone=zone)
    table.book(
        f"{who.zone or 'Nowhere'} -> {zone}.",
        house=len(who.restrained) == len(ELEMENTS) and Rules.bound_can_move,
    )
    if (airborne or open_water) and who.following:
        stray(table, who, "in the air" if airborne else "at the shore")
    met = []
    for trap in table.all(Trap):
        if zone_key(zone) == zone_key(trap.zone) and _lies_in_wait(table, trap, who):
            met.append((trap.called, *meet(table, trap, challenge)))
    table.conceal("spotted", to=who.allies(table))
    return Moved(
        zone,
        triggered=tuple(name for name, went, _ in met if went.outcome != "flourish"),
        dodged=tuple(name for name, went, _ in met if went.outcome == "success"),
        spotted=tuple(name for name, went, _ in met if went.outcome == "flourish"),
        damage=sum(damage for _, _, damage in met),
    )


def _lies_in_wait(table: Table, trap: Trap, who: Cultivator) -> bool:
    if trap.known_by(who) and table.rules.known_traps_are_avoided:
        told = f"{who.name} steps around {trap.called}."
        to = both(who.allies(table), trap.seen_by(table))
        table.say(told, to=to, house=Rules.known_traps_are_avoided)
        return False
    if trap.effect.condition:
        # Stopping to ask the storyteller would tell the players that something is here.
        table.say(f"{trap.name} is yours to spring, only if {trap.effect.condition}.", to=GM)
    return not (trap.effect.condition or trap.fuse)
