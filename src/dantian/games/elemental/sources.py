"""What matter is created from, and where it has room to appear."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Final

from dantian.engine import Cited
from dantian.errors import Illegal, Way
from dantian.games.elemental.forms import Substance
from dantian.games.elemental.rules import Rules, Table
from dantian.games.elemental.shapes import measure
from dantian.games.elemental.sheets import Caster, Encounter
from dantian.games.elemental.terms import Element, Medium, Ruling, Supply, supply_text

_MEDIA: Final[dict[Medium, str]] = {"solid": "a solid", "creature": "a creature"}


@dataclass(frozen=True)
class Source:
    element: Element
    supply: Supply
    volume: Fraction | None
    """The most that one spell can make from it. None is no limit."""
    brought: bool
    house: Cited

    def __str__(self) -> str:
        where = "brought" if self.brought else "in sight"
        return f"Source of {self.element}: {supply_text(self.supply)}, {where}."

    def gives(self, volume: Fraction) -> bool:
        return self.volume is None or volume <= self.volume

    def check_gives(self, volume: Fraction) -> None:
        if self.volume is not None and not self.gives(volume):
            raise Illegal(
                f"The source of {self.element} is too small: it gives {measure(self.volume)} m³, "
                f"and the spell takes {measure(volume)} m³. Make less, or find a larger source."
            )


def source_of(table: Table, caster: Caster, element: Element, *, group: bool = False) -> Source:
    """The largest source that the caster can use."""
    encounter, rules = table.the(Encounter), table.rules
    absent = rules.impotent_needs_brought and encounter.rating(element)[0] == "impotent"

    def source(supply: Supply, *, brought: bool) -> Source:
        house = [absent and Rules.impotent_needs_brought]
        if supply == "plentiful":
            return Source(element, supply, None, brought, house)
        small = supply == "makeshift"
        volume = rules.makeshift_volume if isinstance(supply, str) else supply * rules.source_yield
        cited = Rules.makeshift_volume if small else Rules.source_yield
        return Source(element, supply, volume, brought, [house, cited])

    at_hand = {False: None if absent else encounter.sources.get(element)}
    at_hand[True] = caster.carries.get(element)
    found = [source(supply, brought=brought) for brought, supply in at_hand.items() if supply]
    if not found and absent:
        cause = (
            f"{element.title()} is impotent here, so it needs a source that {caster.name} brings"
        )
        way = Way("give them one", "brought_by", action="elemental.source")
        raise Illegal(f"{cause} (house rule).", way)
    if not found:
        way = Way("add one", action="elemental.source")
        raise Illegal(f"There is no natural source of {element} in sight.", way)
    best = max(found, key=lambda each: (each.volume is None, each.volume or 0))
    if group and best.volume is not None and best.volume <= rules.makeshift_volume:
        raise Illegal(
            f"A small or makeshift source of {element} serves against individuals, not groups. "
            "Aim at one target, or link several."
        )
    return best


def check_room(table: Table, substance: Substance, medium: Medium, ruling: Ruling | None) -> None:
    """Refuse matter that cannot push aside what is already there."""
    ruling = ruling or table.the(Encounter).rulings.get(medium)
    where = _MEDIA.get(medium, medium)
    way = Way("overrule that, as the GM", "ruling", "allow")
    if ruling == "forbid":
        raise Illegal(f"The GM rules that {substance} has no room to appear inside {where}.")
    if ruling == "allow":
        table.work(f"The GM rules that it has room to appear inside {where}.")
    elif medium == "creature":
        raise Illegal("Nothing is created inside a creature.", way)
    elif medium == "solid" and substance.solid:
        raise Illegal("No solid is created inside a solid.", way)
    elif medium == "solid" and not table.rules.fluids_enter_solids:
        raise Illegal(f"A solid has no room for {substance} to appear (house rule).", way)
    elif medium == "solid":
        table.work("It finds room inside the solid.", house=Rules.fluids_enter_solids)
    elif medium != "air":
        table.work(f"It displaces the {medium}.")
