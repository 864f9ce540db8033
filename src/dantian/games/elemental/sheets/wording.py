"""How players word a caster's sheet, for reading a pasted page."""

from typing import Final

from dantian.reading.wording import Facts, Wording


def _spell(facts: Facts) -> Facts:
    """Dice that are given with their parts are those parts."""
    if "rank" in facts and "characteristic" in facts:
        facts.pop("value", None)
    elif "value" in facts:
        facts = {"value": facts["value"]}
    return facts


_SPELL = Wording(
    forms={"{+characteristic} characteristic?": {}, "{-characteristic} characteristic?": {}},
    bare=("rank",),
    filler="skill",
    finish=_spell,
)

CASTER: Final = {
    "": Wording(
        labels={
            "spells | create spells | creation": "creates",
            "dismiss spells? | dismissal": "dismisses",
            "carry | carrying | carried | sources | carried sources": "carries",
            "gifts | flaws | charms": "traits",
        }
    ),
    "creates": _SPELL,
    "dismisses": _SPELL,
    "carries": Wording(filler="m 3? | m³ | cubic (metre|metres|meter|meters) | source | supply"),
}
