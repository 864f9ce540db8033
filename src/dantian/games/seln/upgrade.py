"""Campaigns of format 1, as they are saved today."""

from typing import Any

# An old action is played again when it resumes, or when an earlier one is amended. It must then ask
# and roll as it did, so it keeps the rulings of its day. The campaign itself gets today's.
_MATCH = {"teams_act": "in turn", "claims_combine": False, "own_bonus_ki": False}
_RULINGS: dict[str, dict[str, Any]] = {
    **dict.fromkeys(("seln.soccer.round", "seln.soccer.play"), _MATCH),
    **{f"seln.{name}": {"repeats_pay": True} for name in ("identify-ley", "destroy", "sabotage")},
}


def upgrade(format: int, section: str, values: dict[str, Any]) -> dict[str, Any]:
    if section == "waiting":
        return values | {"rules": values["rules"] | _RULINGS.get(values["action"], {})}
    if section == "call" and (rulings := _RULINGS.get(values["action"])):
        kept = (f"{key}={value}".lower() for key, value in rulings.items())
        return values | {"rules": [*values.get("rules", ()), *kept]}
    if section == "call" and values["action"] in ("seln.move", "seln.deploy"):
        # A zone was taken as typed, however like another's its name.
        return values | {"args": values["args"] | {"new": True}}
    if section == "match" and (claim := values.get("claim")):
        barred_by = claim.get("barred_by")
        return values | {"claim": claim | {"barred_by": [barred_by] if barred_by else []}}
    if section == "ley_lines" and "party" in values.get("identified_by", ()):
        # It stayed marked as hidden after the party had found it.
        return values | {"hidden": False}
    return values
