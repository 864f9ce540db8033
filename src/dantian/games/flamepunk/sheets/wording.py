"""How players word an entity's sheet, for reading a pasted page."""

import re
from typing import Final

from dantian.reading.wording import Facts, Wording

_NODE = "location | position | node | current node"


def _attack(facts: Facts) -> Facts:
    """Slowdown's lack of damage is the house rule's, and not the attack's own."""
    if facts.get("slowdown") and facts.get("damage") is False:
        del facts["damage"]
    return facts


def _pathway(facts: Facts) -> Facts:
    """A pathway may be written as its two ends."""
    ends = re.split(r" ?(?:<-+>|-+>|[↔→⇄]) ?| to ", facts.get("name", ""))
    if len(ends) == 2 and "between" not in facts:
        return facts | {"between": ends, "name": "-".join(ends)}
    return facts


PATHWAY: Final = {"": Wording(forms={"clear": {"defence": "0"}}, finish=_pathway)}
ENTITY: Final = {
    "": Wording(
        labels={
            "type | class": "kind",
            "(action|dice) pool | action dice": "pool",
            "(reflexive|reflex) (defences|defenses|defence|defense)": "defences",
            "attack (traits|training)": "attacks",
            "intrinsic resistance": "resistance",
            "damage reduction": "deduct",
            "willpower": "will",
            _NODE: "at",
        },
        bare=("kind",),
        maximum_from={"will": ("pyros", "max_will")},
    ),
    "attacks": Wording(
        labels={"hit (target|targets) | (hit|hits) only? on | only? hits on | ht": "hits"},
        forms={
            "{+add} (damage|dmg)?": {},
            "x {multiply} (damage|dmg)?": {},
            "(damage|dmg) x {multiply}": {},
            "(damage|dmg) :? {+add}": {},
            "double damage": {"multiply": "2"},
            "no damage": {"damage": False},
            "damage too": {"damage": True},
        },
        bare=("hits",),
        finish=_attack,
    ),
    "defences": Wording(
        labels={"remove": "removes"},
        forms={"{cost} (die|dice)? (for|to remove) {removes}": {}},
        filler="die | dice | dices | action | reflexive",
    ),
}
