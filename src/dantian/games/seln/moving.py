"""Moving between zones, and whatever waits there."""

from msgspec import Struct

from dantian.engine import GM, Name, action
from dantian.engine.audience import both
from dantian.errors import Illegal
from dantian.games.seln.challenge import Challenge
from dantian.games.seln.geomancy import stray
from dantian.games.seln.rules import Rules, Table
from dantian.games.seln.rulings import PLAIN, Ruling
from dantian.games.seln.sheets import Cultivator, Trap
from dantian.games.seln.traps import meet
from dantian.names import same


class Moved(Struct, frozen=True):
    zone: str
    triggered: tuple[str, ...]
    dodged: tuple[str, ...]
    spotted: tuple[str, ...]
    damage: int


@action(book="Detecting", by="who", open=["bonus_ki", "airborne", "open_water"])
def move(
    table: Table,
    who: Cultivator,
    zone: Name,
    *,
    airborne: bool = False,
    open_water: bool = False,
    ruling: Ruling = PLAIN,
) -> Moved:
    """Move to a zone. Each unknown trap there starts a Fire Challenge against its Stealth.

    Args:
        who: Who moves.
        zone: Where to. Any name will do.
        airborne: They go over a kilometre without touching ground, and lose a ley line.
        open_water: They cross a lake or a sea, and lose a ley line.
        bonus_ki: How many Bonus Ki to spend on the first trap, if there is one.

    Example:
        Ilse Ford
    """
    zone = same(zone, [other.zone for other in table.all(Cultivator) if other.zone]) or zone
    table.title(f"{who.name} moves to {zone}", who)
    challenge = Challenge(table, who, ruling, passive=True)
    if zone == who.zone:
        raise Illegal(f"{who.name} is already at {zone}.", field="zone")
    table.update(who, zone=zone)
    table.book(f"{who.zone or 'Nowhere'} -> {zone}.")
    if (airborne or open_water) and who.following:
        stray(table, who, "in the air" if airborne else "at the shore")
    met = []
    for trap in table.all(Trap):
        if same(zone, [trap.zone]) and _lies_in_wait(table, trap, who):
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
