"""Everything that a game needs to write its rules. It knows no game's words and does no I/O."""

from dantian.engine.action import ANYONE, Action, Options, Solved, action
from dantian.engine.audience import EVERYONE, GM, PARTY, Audience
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
from dantian.engine.effects.effect import Effect, effects_text
from dantian.engine.effects.units import Idiom, Unit
from dantian.engine.effects_in_play.counting import (
    Bearing,
    Source,
    bearing,
    elapse,
    invoke,
    lay,
    scene_lines,
    terms,
    use_up,
    uses_left,
)
from dantian.engine.effects_in_play.entering import entered
from dantian.engine.effects_in_play.traits import (
    Trait,
    call_on,
    invocable,
    traits_grid,
    would_count,
)
from dantian.engine.figures import Amount, Figure, Holding
from dantian.engine.game import Game, Proposal
from dantian.engine.house import Cited, House, HouseRules
from dantian.engine.lists import entry_named, holding, with_entry, without_entry
from dantian.engine.modifier import Modifier, labelled
from dantian.engine.schema.marks import (
    Among,
    Count,
    From,
    Name,
    Notation,
    Positive,
    Ref,
    Shorthand,
    Word,
)
from dantian.engine.sheets import FULL, Character, Sheet, Shown, State
from dantian.engine.sums import Term, arithmetic, total
from dantian.engine.table import Step, Table
from dantian.engine.veil import knows

__all__ = [
    "ANYONE", "EVERYONE", "FULL", "GM", "PARTY", "Action", "Among", "Amount", "Audience", "Bearing",
    "Block", "Character", "Chart", "Cited", "Count", "Drawing", "Effect", "Fact", "Facts", "Figure",
    "From", "Game", "Gauge", "Grid", "Heading", "Holding", "House", "HouseRules", "Idiom", "Line",
    "Link", "Modifier", "Name", "Network", "Notation", "Options", "Outline", "Panel", "Panels",
    "Place", "Policy", "Positive", "Proposal", "Ref", "Series", "Sheet", "Shorthand", "Shown",
    "Solved", "Source", "State", "Step", "Table", "Term", "Token", "Tone", "Trait", "Unit", "Word",
    "Zones", "action", "arithmetic", "bearing", "call_on", "effects_text", "elapse", "entered",
    "entry_named", "holding", "invocable", "invoke", "knows", "labelled", "lay", "scene_lines",
    "terms", "total", "traits_grid", "use_up", "uses_left", "with_entry", "without_entry",
    "would_count",
]  # fmt: skip
