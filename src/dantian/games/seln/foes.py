"""A foe made on the spot."""

from typing import Literal

from dantian.engine import FULL, Count, Name, Word, action
from dantian.games.seln.rules import Table
from dantian.games.seln.sheets import Cultivator
from dantian.games.seln.terms import ELEMENTS, Circle, Ki
from dantian.games.seln.zones import ZoneName


@action(book="House rule")
def npc(
    table: Table,
    name: Name,
    ki: Ki | None = None,
    *,
    aura: Count = FULL,
    health: Count = FULL,
    circle: Circle = 2,
    might: Literal["weak", "strong", "strongest"] = "strong",
    zone: ZoneName | None = None,
    side: Name | None = None,
    ability: tuple[Name, ...] = (),
    tag: tuple[Word, ...] = (),
) -> None:
    """Add a foe in one line. Whatever you leave out is that of a new character.

    Args:
        name: What they are called.
        ki: Their Ki in every element, such as 2d8+2.
        aura: The damage that they take before Health.
        health: The damage that they take after Aura.
        circle: Their Circle.
        might: The weak fall to one restraint, and the strongest can burn one out.
        zone: Where they stand.
        side: Who their allies are, if not the other foes.
        ability: A power, which Gauge can reveal.
        tag: A word that an effect can be against.

    Example:
        Thug 2d8+2 --zone Ford --might weak
    """
    foe = Cultivator(
        name=name,
        ki=dict.fromkeys(ELEMENTS, ki) if ki else {},
        aura=aura,
        health=health,
        circle=circle,
        might=might,
        zone=zone,
        side=side,
        abilities=ability,
        tags=tag,
    )
    foe = table.add(foe.settle(table))
    table.title(f"{name} appears{f' at {zone}' if zone else ''}", foe)
    table.book(f"Ki {foe.ki['fire']}, Aura {foe.aura}, Health {foe.health}.", to=foe.privy)
