"""The sheets, and who knows what of each. Nothing distal is known at all."""

from dantian.games.flamepunk.sheets.entity import Blockade, Entity, Retry
from dantian.games.flamepunk.sheets.flame import Flame
from dantian.games.flamepunk.sheets.node import Node
from dantian.games.flamepunk.sheets.pathway import Pathway
from dantian.games.flamepunk.sheets.round import Round
from dantian.games.flamepunk.sheets.space import space
from dantian.games.flamepunk.sheets.traits import UNDEFENDED, Attack, Defence, Reflex, Trait

__all__ = [
    "UNDEFENDED", "Attack", "Blockade", "Defence", "Entity", "Flame", "Node", "Pathway", "Reflex",
    "Retry", "Round", "Trait", "space",
]  # fmt: skip
