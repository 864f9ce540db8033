"""Easing and healing tribulation scars."""

from typing import Annotated

from msgspec import Struct, structs

from dantian.engine import From, Positive, action, entry_named
from dantian.errors import Illegal
from dantian.games.qi.rules import Table
from dantian.games.qi.sheets import Cultivator
from dantian.games.qi.sheets.abilities import Scar
from dantian.games.qi.terms import SEVERITIES, Severity

ScarOf = Annotated[Scar, From("scars")]


def ease(table: Table, cultivator: Cultivator, scar: Scar | None, steps: int) -> Severity | None:
    """Lower a scar, and give what is left of it."""
    if not (scars := cultivator.scars):
        raise Illegal(f"{cultivator.name} has no scar to ease.")
    if scar is None:
        name = table.pick(cultivator, "Which scar?", {scar.name: str(scar) for scar in scars})
        scar = entry_named(scars, name, "scar")
    if (step := SEVERITIES.index(scar.severity) - steps) < 0:
        table.drop(cultivator, Cultivator.scars, scar)
        table.say(f"{scar.name} is healed.")
        return None
    table.put(cultivator, Cultivator.scars, structs.replace(scar, severity=SEVERITIES[step]))
    table.say(f"{scar.name}: {scar.severity} -> {SEVERITIES[step]}.")
    return SEVERITIES[step]


class Eased(Struct, frozen=True):
    scar: Severity | None
    healed: bool


@action(title="{cultivator} takes a remedy", book="Tribulation Scars", private="cultivator")
def remedy(
    table: Table, cultivator: Cultivator, scar: ScarOf | None = None, *, steps: Positive = 1
) -> Eased:
    """Lower a scar by a remedy that is not on the sheet. Below minor, it is healed.

    Args:
        cultivator: Who is treated.
        scar: Which, if they have several.
        steps: How far it is lowered.

    Example:
        "Warden Shi"
    """
    left = ease(table, cultivator, scar, steps)
    return Eased(left, left is None)
