"""Easing and healing tribulation scars."""

from typing import Annotated

from msgspec import Struct, structs

from dantian.engine import From, Positive, action
from dantian.errors import Illegal
from dantian.games.qi.cultivator import Cultivator
from dantian.games.qi.house import Table
from dantian.games.qi.parts import named, put, without
from dantian.games.qi.telling import privately
from dantian.games.qi.words import SEVERITIES, Severity

ScarName = Annotated[str, From("scars")]


def ease(table: Table, cultivator: Cultivator, name: str | None, steps: int) -> Severity | None:
    """Lower a scar, and give what is left of it."""
    if not (scars := cultivator.scars):
        raise Illegal(f"{cultivator.name} has no scar to ease.")
    name = name or table.pick(cultivator, "Which scar?", {scar.name: str(scar) for scar in scars})
    scar = named(scars, name, "scar")
    if (step := SEVERITIES.index(scar.severity) - steps) < 0:
        table.update(cultivator, scars=without(scars, scar.name))
        table.say(f"{scar.name} is healed.")
        return None
    table.update(cultivator, scars=put(scars, structs.replace(scar, severity=SEVERITIES[step])))
    table.say(f"{scar.name}: {scar.severity} -> {SEVERITIES[step]}.")
    return SEVERITIES[step]


class Eased(Struct, frozen=True):
    scar: Severity | None
    healed: bool


@action()
def remedy(
    table: Table, cultivator: Cultivator, scar: ScarName | None = None, *, steps: Positive = 1
) -> Eased:
    """Lower a scar by a remedy that is not on the sheet. Below minor, it is healed.

    Args:
        cultivator: Who is treated.
        scar: Which, if they have several.
        steps: How far it is lowered.

    Example:
        "Warden Shi"
    """
    privately(table, f"{cultivator.name} takes a remedy", cultivator)
    left = ease(table, cultivator, scar, steps)
    return Eased(left, left is None)
