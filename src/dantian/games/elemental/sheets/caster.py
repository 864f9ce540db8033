"""Those who know a spell."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, ClassVar, Final, Literal, get_args

from msgspec import Meta, Struct

from dantian.engine import Amount, Character, Fact, Figure, Shown, Term, total
from dantian.games.elemental import terms
from dantian.games.elemental.forms import Form
from dantian.games.elemental.rules import Table
from dantian.games.elemental.sheets.being import Being
from dantian.games.elemental.sheets.wording import CASTER
from dantian.games.elemental.terms import Dice, Element, Supply, supplies_text
from dantian.names import fold
from dantian.numbers import signed

_SKILL_DICE: Final = 4
_RANK_DICE: Final = {"basic": 0, "advanced": 1, "master": 2}
_SPELL: Final = re.compile(r"(\w+) (\d+)d?(?: \((\w+) ([+-]\d)\))?")
_SUPPLY: Final = re.compile(r"(\w+) ([^\s(]+)(?: m[3³])?")


class Skill(Struct, frozen=True, kw_only=True):
    """How a spell's dice are made up."""

    rank: Literal["basic", "advanced", "master"] = "basic"
    """The skill gives 4 dice; advanced adds 1, and master 2."""
    characteristic: Annotated[int, Meta(ge=-2, le=3)] = 0
    """The dice that the caster's characteristic adds, from -2 to 3."""

    @staticmethod
    def shorthand(raw: object) -> dict[str, object]:
        """So that the figure in "master, +1" needs no label."""
        return {"characteristic": raw}


def skill_terms(skill: Skill | int) -> list[Term]:
    """What a spell's dice are made of, before the encounter has its say."""
    if isinstance(skill, int):
        return [Term("skill", skill)]
    rank = Term(skill.rank, _RANK_DICE[skill.rank])
    return [Term("skill", _SKILL_DICE), rank, Term("characteristic", skill.characteristic)]


def _dice_text(skill: Skill | int) -> str:
    made_of = "" if isinstance(skill, int) else f" ({skill.rank} {signed(skill.characteristic)})"
    return f"{total(skill_terms(skill))}d{made_of}"


class Caster(Being, frozen=True, kw_only=True):
    """An adept of one or more elements."""

    section: ClassVar[str] = "casters"
    wording: ClassVar = CASTER
    creates: dict[Element, Dice | Skill] = {}
    """The Create spells known: for each element, its dice or how they are made up."""
    dismisses: dict[Element, Dice | Skill] = {}
    """The same for dismissing, where that is a spell of its own."""
    carries: dict[Element, Supply] = {}
    """Sources that the caster has brought: cubic metres, plentiful or makeshift."""

    def followed(self, table: Table) -> Mapping[str, Iterable[Figure]]:
        def dice(verb: str, skills: Mapping[Element, Skill | int]) -> list[Figure]:
            return [Amount(verb, total(skill_terms(s)), part=of) for of, s in skills.items()]

        return {
            "creates": dice("Dice to create", self.creates),
            "dismisses": dice("Dice to dismiss", self.dismisses),
            "carries": [Fact("Carries", supplies_text(self.carries) or "nothing")],
            **super().followed(table),
        }

    def card(self, table: Table) -> Mapping[str, Shown]:
        def spells(skills: Mapping[Element, Skill | int]) -> str:
            return ", ".join(f"{of} {_dice_text(skill)}" for of, skill in skills.items())

        return {
            "creates": spells(self.creates),
            "dismisses": spells(self.dismisses),
            "carries": supplies_text(self.carries),
            **super().card(table),
        }

    @classmethod
    def read_card(cls, label: str, text: str, within: str = "") -> Mapping[str, Any] | None:
        field = "creates" if fold(label) == "spells" else fold(label)
        pattern = _SUPPLY if field == "carries" else _SPELL
        found = [pattern.fullmatch(part.strip()) for part in fold(text).split(",")]
        if within or field not in ("creates", "dismisses", "carries") or not all(found):
            return None
        held: dict[str, object] = {}
        for element, amount, *skill in (each.groups() for each in found if each):
            held[element] = {"rank": skill[0], "characteristic": skill[1]} if any(skill) else amount
        return {field: held}

    def question_topics(self, table: Table) -> Mapping[str, Iterable[str] | None]:
        without = [f"not {form}" for form in get_args(Form)]
        dropped = [*without, terms.UNCHANGED, "thrown", terms.SPARE_NO_ONE]
        only = (f"only {name}" for name in table.names(Character))
        short = [terms.SMALLER, terms.LET_GO, terms.UNLINKED, *dropped, *only]
        own = {"matter": None, "options": [terms.WHOLE, *dropped], "short": short}
        return {**super().question_topics(table), **own}
