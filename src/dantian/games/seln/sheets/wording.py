"""How players word a cultivator's sheet and an item, for reading a pasted page."""

from typing import Final

from dantian.games.seln.terms import Element
from dantian.reading.wording import Facts, Wording

_CIRCLE: Final[dict[str, Facts]] = {"{circle} (st|nd|rd|th) circle": {}, "c {circle}": {}} | {
    f"{nth} circle": {"circle": str(n)}
    for n, nth in enumerate(("first", "second", "third", "fourth", "fifth", "sixth"), 1)
}
_SYNCED = "(synced|synched|slotted) (to|in|with|into|:)? the?"


def _item(facts: Facts) -> Facts:
    if element := facts.pop("synced", None):
        facts[f"holder.synced.{element}"] = [facts["name"]]
    return facts


CULTIVATOR: Final = {
    "": Wording(
        labels={
            "primary (element|affinity)": "primary",
            "secondary (element|affinity)": "secondary",
            "bane (element|affinity) | weakness": "bane",
            "hp | hit points": "health",
            "equipment | gear | artifacts | artefacts | magic items": "items",
            "crystal (cores|core) | crystals": "cores",
            "ki (dice|pool|pools|roll) | dice": "ki",
            "(chakra|chakras) slots": "chakra",
            "hearth (bonus|bonuses)": "hearth",
            "powers": "abilities",
            "location": "zone",
        },
        forms=_CIRCLE | {"{primary} primary": {}, "{secondary} secondary": {}, "{bane} bane": {}},
        bare=("might",),
        filler="foe",
    ),
    "items": Wording(
        forms={f"{_SYNCED} {{synced}} chakra?": {}, "{synced} (chakra|synced)": {}},
        extra={"synced": Element},
        finish=_item,
    ),
    "inventory": Wording(rather=("items",)),
}
ITEM: Final = {"": Wording(forms=_CIRCLE, bare=("bonus", "damage"), filler="ki | item | a")}
ART: Final = {
    "": Wording(
        forms=_CIRCLE | {f"{_SYNCED} {{synced}} chakra?": {}},
        extra={"synced": Element},
        bare=("bonus",),
        filler="ki | art",
        finish=_item,
    )
}
