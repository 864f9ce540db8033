"""Older campaigns, in today's terms."""

from typing import Any

from dantian.engine.schema.plain import plain
from dantian.engine.schema.shapes import fields_of, trusting
from dantian.games.qi.sheets import Cultivator
from dantian.games.qi.sheets.abilities import Trait

# An old action is played again when an earlier one is amended. It must then come out as it did, so
# it keeps the rulings of its day. The campaign itself gets today's.
_ARTS = ("movement_aids=[]", "controller_lays=0")
_TOTALS = (*_ARTS, "arts_stack=true", "retry_after=try")
_RULINGS = {
    **dict.fromkeys(("qi.art", "qi.maintain", "qi.next"), _ARTS),
    **dict.fromkeys(("qi.check", "qi.contest", "qi.attack", "qi.craft", "qi.tribulation"), _TOTALS),
    "qi.harvest": (*_TOTALS, "regrowth=try"),
    "qi.cycle": ("cycles_a_round=100",),
}


def upgrade(format: int, section: str, values: dict[str, Any]) -> dict[str, Any]:
    if section == "call" and (rulings := _RULINGS.get(values["action"])):
        return values | {"rules": [*values.get("rules", ()), *rulings]}
    if section == Cultivator.section and values.get("effects"):
        # Passing modifiers had a list of their own.
        traits = (fields_of(Trait).read(each, trusting) for each in values["effects"])
        return values | {"effects": [], "ongoing": plain([trait.laid() for trait in traits])}
    return values
