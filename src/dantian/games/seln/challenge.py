"""The Challenge: every roll of Ki in the game goes through here."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal, NamedTuple, Self

from msgspec import Meta, Struct

from dantian.dice import Sum
from dantian.engine import EVERYONE, GM, Audience, Notation, Options
from dantian.errors import Illegal, Invalid
from dantian.games.seln.cultivator import Cultivator, members
from dantian.games.seln.elements import ATTRIBUTES, Element, Ki, Term
from dantian.games.seln.rules import Rules, Table
from dantian.games.seln.stocks import shift_bonus_ki
from dantian.names import tidy

Outcome = Literal["disaster", "failure", "success", "flourish"]
_MARGINS = {"flourish": "flourish_margin", "disaster": "disaster_margin"}


@dataclass(frozen=True)
class Modifier(Notation):
    """A number with a label: "high ground=2", or a bare "2"."""

    example: ClassVar[str] = "LABEL=VALUE"
    label: str
    value: int | None

    @classmethod
    def parse(cls, text: str) -> Self:
        label, _, number = text.replace("−", "-").rpartition("=")
        if not re.fullmatch(r"[+-]?\d{1,6}", number.strip()):
            raise Invalid(f'Write "{text[:40]}" as LABEL=VALUE, such as tailwind=2.')
        return cls(tidy(label), int(number))

    def __str__(self) -> str:
        return self.label if self.value is None else f"{self.label}={self.value}"


@dataclass(frozen=True)
class Penalty(Modifier):
    """The same, but a label alone is an unnumbered Penalty."""

    example: ClassVar[str] = "LABEL[=VALUE]"

    @classmethod
    def parse(cls, text: str) -> Self:
        if "=" not in text and text[:1].isalpha():
            return cls(tidy(text), None)
        return super().parse(text)


class Edge(Options, frozen=True, kw_only=True):
    """What is brought to a roll.

    Args:
        bonus_ki: How many Bonus Ki to spend on the roll.
        modifier: Something added to the result.
        penalty: Something taken from the result. A label alone is an unnumbered Penalty.
    """

    bonus_ki: Annotated[int, Meta(ge=0, le=99)] = 0
    modifier: tuple[Modifier, ...] = ()
    penalty: tuple[Penalty, ...] = ()

    def terms(self, rules: Rules) -> Iterator[Term]:
        for modifier in self.modifier:
            yield Term(modifier.value or 0, modifier.label or "modifier")
        for penalty in self.penalty:
            if penalty.value is None:
                yield Term(-rules.penalty, penalty.label, "penalty")
            else:
                yield Term(-abs(penalty.value), penalty.label or "Penalty")


class Ruling(Edge, frozen=True, kw_only=True):
    """The storyteller's say over a Challenge.

    Args:
        outcome: Overrule the dice.
        hide_difficulty: Keep the Difficulty from the players.
    """

    outcome: Outcome | None = None
    hide_difficulty: bool = False


PLAIN = Ruling()


class Difficulty(NamedTuple):
    terms: Sequence[Term]
    to: Audience = EVERYONE


class Attempt(Struct, frozen=True):
    total: int
    difficulty: int
    outcome: Outcome

    @property
    def succeeded(self) -> bool:
        return self.outcome in ("success", "flourish")

    @property
    def parts(self) -> tuple[int, int, Outcome]:
        """What the result of an action that extends this begins with."""
        return self.total, self.difficulty, self.outcome


class Rolled(NamedTuple):
    total: int
    terms: Sequence[Term]


def announce(table: Table, who: Cultivator, deed: str, *, among_allies: bool = False) -> None:
    """Head the report. No one hears of a hidden character, nor foes of what is among allies."""
    table.title(f"{who.name} {deed}")
    table.confide(who.seen_by(table))
    if among_allies:
        table.confide(members(table, who.camp))


def require_able(table: Table, who: Cultivator, edge: Edge = PLAIN) -> None:
    """Refuse an Action by someone who can take none, or with Bonus Ki that they lack."""
    if why := who.why_helpless(table):
        raise Illegal(f"{who.name} {why}, and so can take no Actions until someone helps.")
    require_bonus_ki(who, edge)


def require_bonus_ki(who: Cultivator, edge: Edge) -> None:
    if edge.bonus_ki and edge.bonus_ki > who.bonus_ki:
        raise Illegal(
            f"{who.name} has {who.bonus_ki} Bonus Ki, not {edge.bonus_ki}. "
            "The storyteller can add some with `seln give --bonus-ki`."
        )


def named_difficulty(table: Table, given: int | None, what: str = "Difficulty") -> int:
    return table.number(None, f"What is the {what}?") if given is None else given


def opposition(table: Table, foe: Cultivator, element: Element) -> Term:
    """The Difficulty of a Challenge against a person."""
    why = f"({foe.name}'s {element.title()})"
    if table.rules.opposition == "Standard Value":
        return Term(foe.standard(table, element), why, "opposition")
    with table.aside(foe.private):
        rolled = roll(table, foe, element, f"{foe.name} opposes")
        tell(table, rolled)
    return Term(rolled.total, why, "opposition")


def applying(*terms: tuple[object, int, str]) -> list[Term]:
    """The terms whose condition holds."""
    return [Term(value, why) for holds, value, why in terms if holds]


def throw(
    table: Table, ki: Ki, bonus_ki: int, label: str, terms: Iterable[Term], *, twice: bool = False
) -> Rolled:
    """Roll some Ki and add the terms. With no Ki at all the result is 0."""
    dice = ki.dice + bonus_ki * table.rules.bonus_ki_dice
    if not dice:
        return Rolled(0, [Term(0, "with no Ki")])
    faces = table.roll(Sum(dice, ki.sides), label)
    if twice:
        faces = max(faces, table.roll(Sum(dice, ki.sides), f"{label} again"))
    first = Term(faces, "(the better roll)" * twice, "bonus_ki_dice" if bonus_ki else "")
    terms = [first, *(term for term in terms if term.value)]
    return Rolled(sum(term.value for term in terms), terms)


def roll(
    table: Table,
    who: Cultivator,
    element: Element,
    label: str = "",
    edge: Edge = PLAIN,
    extras: Iterable[Term] = (),
    *,
    gifted_ki: int = 0,
    twice: bool = False,
) -> Rolled:
    """A character's result in an element, with all that their sheet brings to it."""
    who = table.fresh(who)
    ki = who.ki[element]
    terms = [Term(ki.attribute, ATTRIBUTES[element]), *who.boosts(table, element), *extras]
    terms += [Term(-b.penalty, b.item) for b in who.restraints if b.element == element]
    terms += edge.terms(table.rules)
    if who.next_penalty:
        terms.append(Term(-who.next_penalty, "carried Penalty"))
        table.update(who, next_penalty=0)
    if edge.bonus_ki:
        shift_bonus_ki(table, who, -edge.bonus_ki)
    return throw(table, ki, edge.bonus_ki + gifted_ki, label or element.title(), terms, twice=twice)


def outcome_of(rules: Rules, total: int, difficulty: int) -> Outcome:
    if total >= difficulty:
        return "flourish" if total - difficulty >= rules.flourish_margin else "success"
    return "disaster" if difficulty - total >= rules.disaster_margin else "failure"


def judge(table: Table, rolled: Rolled, difficulty: Difficulty, ruling: Ruling = PLAIN) -> Attempt:
    """Hold a result against a Difficulty, and tell how it went."""
    target = sum(term.value for term in difficulty.terms)
    outcome = ruling.outcome or outcome_of(table.rules, rolled.total, target)
    to = GM if ruling.hide_difficulty or not table.rules.open_difficulties else difficulty.to
    if to != EVERYONE:
        table.conceal("difficulty", to=to)
    if table.narrating:
        against = f" against {target}" if to == EVERYONE else ""
        if not against or len(difficulty.terms) > 1 or difficulty.terms[0].why:
            houses = [term.house for term in difficulty.terms]
            table.say(f"Difficulty {working(difficulty.terms)}", to=to, house=houses)
        verdict = outcome.title() + (", by the storyteller's ruling" if ruling.outcome else "")
        margin = "" if ruling.outcome else _MARGINS.get(outcome, "")
        tell(table, rolled, f"{against}: {verdict}", margin)
    return Attempt(rolled.total, target, outcome)


def attempt(
    table: Table,
    who: Cultivator,
    difficulty: Difficulty,
    ruling: Ruling,
    extras: Iterable[Term] = (),
    *,
    twice: bool = False,
) -> Attempt:
    """Challenge Fire, as nearly everything in this chapter does."""
    rolled = roll(table, who, "fire", "", ruling, extras, twice=twice)
    return judge(table, rolled, difficulty, ruling)


def tell(table: Table, rolled: Rolled, ending: str = "", house: str = "") -> None:
    houses = [*(term.house for term in rolled.terms), house]
    table.say(f"Result {working(rolled.terms)}{ending}", house=houses)


def working(terms: Sequence[Term]) -> str:
    """A sum with every term shown: "12 + 5 Drive - 2 mud = 15"."""
    first, *rest = terms
    parts = [f"{first.value} {first.why}"]
    parts += [f"{'-' if term.value < 0 else '+'} {abs(term.value)} {term.why}" for term in rest]
    total = [f"= {sum(term.value for term in terms)}"] if rest else []
    return " ".join(part.strip() for part in parts + total)
