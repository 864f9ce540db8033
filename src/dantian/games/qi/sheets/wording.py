"""How players word a cultivator's sheet, for reading a pasted page."""

from dataclasses import replace
from typing import Final

from dantian.games.qi.terms import SIZES, STAGES, numeral
from dantian.reading.wording import Facts, Wording

_QI = "qi (type|types|aspect|aspects) | (type|types) of qi | aspects | elements"
_ABILITY = Wording(
    labels={_QI: "qi", "type | category": "kind"},
    bare=("rating", "qi"),
    filler="martial | mystic | art | talent | ability | technique | qi",
    prose="traits",
)
_TECHNIQUE = Wording(bare=("rating", "kind"), filler="technique")


def _scar(facts: Facts) -> Facts:
    """A scar's penalty says its severity."""
    named = {str(-size): severity for severity, size in SIZES.items()}
    severity = named.get(facts.get("penalty", ""))
    if severity and facts.setdefault("severity", severity) == severity:
        del facts["penalty"]
    return facts


def _stage(facts: Facts) -> Facts:
    """A stage may have its number beside it."""
    if facts.get("value") in STAGES and facts.get("number") == str(STAGES.index(facts["value"])):
        del facts["number"]
    return facts


CULTIVATOR: Final = {
    "": Wording(
        labels={
            "cultivation (stage|level|rank)? | realm": "stage",
            "(martial|mystic|mystical) (arts|art) | martial (and|&|/) mystic arts": "arts",
            "bloodline (ability|talent|power)": "bloodline",
            "cycling (technique|method)": "cycling",
            "refining (technique|techniques|method)?": "techniques kind=refining",
            "tribulation (scars|scar)": "scars",
            "qi (pool|points|reserve)": "qi",
            "insight points": "insight",
            "treasures | elixirs | pills | materials": "items",
            _QI: "path.qi",
        },
        forms={"{stage} (stage|rank|realm)? cultivator?": {}},
    ),
    "stage": Wording(forms={"stage? {number}": {}}, filler="stage | core", finish=_stage),
    "skills": Wording(forms={numeral(n): {"value": str(n)} for n in range(1, 6)}, filler="rank"),
    "path": Wording(labels={_QI: "qi"}, filler="qi | path"),
    "arts": _ABILITY,
    "bloodline": _ABILITY,
    "cycling": _TECHNIQUE,
    "techniques": replace(_TECHNIQUE, rather=("arts",)),
    "scars": Wording(
        forms={"{-penalty} (to|on) {on}": {}},
        labels={"(on|upon|to|affects|penalises|penalizes) (his|her|their)?": "on"},
        filler="scar",
        finish=_scar,
    ),
    "inventory": Wording(rather=("items",)),
}
ITEM: Final = {"": Wording(bare=("kind", "qi"), filler="qi", forms={"{modifier} (to|on) {on}": {}})}
