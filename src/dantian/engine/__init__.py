"""Everything that a game needs to write its rules. It knows no game's words and does no I/O."""

from dantian.engine.action import ANYONE, Action, Options, Solved, action
from dantian.engine.audience import EVERYONE, GM, Audience
from dantian.engine.blocks import (
    Block,
    Chart,
    Drawing,
    Fact,
    Facts,
    Gauge,
    Grid,
    Heading,
    Line,
    Link,
    Network,
    Outline,
    Panel,
    Panels,
    Place,
    Series,
    Token,
    Tone,
    Zones,
)
from dantian.engine.choices import Policy
from dantian.engine.game import Game
from dantian.engine.house import House, HouseRules
from dantian.engine.marks import Count, From, Name, Notation, Positive, Ref, Shorthand, Word
from dantian.engine.modifier import Modifier, labelled
from dantian.engine.sheets import FULL, Character, Sheet, Shown, State
from dantian.engine.table import Step, Table
from dantian.engine.veil import knows

__all__ = [
    "ANYONE", "EVERYONE", "FULL", "GM", "Action", "Audience", "Block", "Character", "Chart",
    "Count", "Drawing", "Fact", "Facts", "From", "Game", "Gauge", "Grid", "Heading", "House",
    "HouseRules", "Line", "Link", "Modifier", "Name", "Network", "Notation", "Options", "Outline",
    "Panel", "Panels", "Place", "Policy", "Positive", "Ref", "Series", "Sheet", "Shorthand",
    "Shown", "Solved", "State", "Step", "Table", "Token", "Tone", "Word", "Zones", "action",
    "knows", "labelled",
]  # fmt: skip
