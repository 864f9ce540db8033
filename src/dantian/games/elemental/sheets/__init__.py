"""Those in the encounter, the matter that they have created, and what it leaves behind."""

from dantian.games.elemental.sheets.being import Being, Trait, being
from dantian.games.elemental.sheets.caster import Caster, Skill, skill_terms
from dantian.games.elemental.sheets.creature import Creature
from dantian.games.elemental.sheets.encounter import Encounter
from dantian.games.elemental.sheets.group import Group
from dantian.games.elemental.sheets.lasting import Lasting
from dantian.games.elemental.sheets.matter import Matter

__all__ = [
    "Being", "Caster", "Creature", "Encounter", "Group", "Lasting", "Matter", "Skill", "Trait",
    "being", "skill_terms",
]  # fmt: skip
