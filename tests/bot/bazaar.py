"""A plug-in game whose one action asks for a pick from a long list and then a division."""

from typing import ClassVar

from dantian import engine


class Rules(engine.HouseRules, frozen=True):
    pass


class Trader(engine.Character, frozen=True, kw_only=True):
    section: ClassVar[str] = "traders"


@engine.action(title="{trader} haggles", by="trader")
def haggle(table: engine.Table[Rules], trader: Trader) -> None:
    """Pay at a stall."""
    stall = table.pick(trader, "Where?", [f"Stall {number}" for number in range(30)])
    paid = table.divide(trader, "With what?", 5, ["gold", "salt"])
    table.say(f"{stall} takes {paid['gold']} gold and {paid['salt']} salt.")


GAME = engine.Game("bazaar", "Bazaar", "A test.", __name__, [Trader], Rules, {"Trade": [haggle]})
SHEETS = 'game = "bazaar"\n[[traders]]\nname = "Mira"\nplayer = true\n'
