"""What a campaign of an earlier format needs, to mean today what it meant then."""

from typing import Any


def upgrade(format: int, section: str, values: dict[str, Any]) -> dict[str, Any]:
    if section == "waiting":
        # A spell whose dice are already rolled keeps the price that it was declared at.
        return values | {"rules": values["rules"] | {"least_height": 0, "links_by_size": False}}
    return values
