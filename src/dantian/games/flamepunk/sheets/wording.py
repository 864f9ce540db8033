"""How players word an entity's sheet, for reading a pasted page."""

from typing import Final

from dantian.reading.wording import Wording

_NODE = "location | position | node | current node"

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
    ),
    "attacks": Wording(
        labels={"hit (target|targets) | (hit|hits) on": "hits"},
        forms={
            "{+add} (damage|dmg)?": {},
            "x {multiply} (damage|dmg)?": {},
            "(damage|dmg) x {multiply}": {},
            "(damage|dmg) :? {+add}": {},
            "double damage": {"multiply": "2"},
            "no damage": {"damage": False},
        },
        bare=("hits",),
    ),
    "defences": Wording(labels={"remove": "removes"}, filler="die | dice | action | reflexive"),
}
