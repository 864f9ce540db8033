"""Campaigns of format 1, as they are saved today."""

from typing import Any

# An action that was waiting is replayed from its start, so it must ask and roll as it did then.
_AS_BEGUN = {
    "teams_act": "in turn",
    "claims_combine": False,
    "own_bonus_ki": False,
    "repeats_pay": True,
}


def upgrade(format: int, section: str, values: dict[str, Any]) -> dict[str, Any]:
    if section == "waiting":
        return values | {"rules": values["rules"] | _AS_BEGUN}
    if section == "match" and (claim := values.get("claim")):
        barred_by = claim.get("barred_by")
        return values | {"claim": claim | {"barred_by": [barred_by] if barred_by else []}}
    if section == "ley_lines" and "party" in values.get("identified_by", ()):
        # It stayed marked as hidden after the party had found it.
        return values | {"hidden": False}
    if section == "call" and values["action"] in ("seln.move", "seln.deploy"):
        # A zone was taken as typed, however like another's its name.
        return values | {"args": values["args"] | {"new": True}}
    return values
