"""The kinds of sheet, and the clock and the match, of which a campaign has one each."""

from dantian.games.seln.sheets.art import Art
from dantian.games.seln.sheets.clock import Clock, Time
from dantian.games.seln.sheets.construct import Construct, DeepTopic, PlainTopic, Topic
from dantian.games.seln.sheets.cultivator import Bond, Cultivator, Order, Picks, Try
from dantian.games.seln.sheets.item import Item, Payload, Reading, Restraint
from dantian.games.seln.sheets.ley_line import LeyLine
from dantian.games.seln.sheets.match import Claim, Match, Player, Squad, Team
from dantian.games.seln.sheets.recipe import Reagent, Recipe
from dantian.games.seln.sheets.trap import Trap

__all__ = [
    "Art", "Bond", "Claim", "Clock", "Construct", "Cultivator", "DeepTopic", "Item", "LeyLine",
    "Match", "Order", "Payload", "Picks", "PlainTopic", "Player", "Reading", "Reagent", "Recipe",
    "Restraint", "Squad", "Team", "Time", "Topic", "Trap", "Try",
]  # fmt: skip
