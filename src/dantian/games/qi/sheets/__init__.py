"""The kinds of record in a campaign of Qi."""

from dantian.games.qi.sheets.aura import Aura
from dantian.games.qi.sheets.clock import Clock
from dantian.games.qi.sheets.cultivator import Cultivator
from dantian.games.qi.sheets.item import Item
from dantian.games.qi.sheets.recipe import Recipe

__all__ = ["Aura", "Clock", "Cultivator", "Item", "Recipe"]
