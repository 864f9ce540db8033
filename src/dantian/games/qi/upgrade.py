"""Older campaigns, in today's terms."""

from typing import Any

from dantian.engine.schema.plain import plain
from dantian.engine.schema.shapes import fields_of, trusting
from dantian.games.qi.sheets import Cultivator
from dantian.games.qi.sheets.abilities import Trait


def upgrade(format: int, section: str, values: dict[str, Any]) -> dict[str, Any]:
    """Format 1 kept passing modifiers in a list of their own."""
    if section != Cultivator.section or not values.get("effects"):
        return values
    traits = (fields_of(Trait).read(each, trusting) for each in values["effects"])
    return values | {"effects": [], "ongoing": plain([trait.laid() for trait in traits])}
