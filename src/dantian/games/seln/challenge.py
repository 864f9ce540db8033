"""The Challenge: every roll of Ki in the game goes through here."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct, structs

from dantian.dice import Sum
from dantian.engine import (
    EVERYONE,
    GM,
    Audience,
    Bearing,
    Sheet,
    Term,
    arithmetic,
    terms,
    total,
    use_up,
)
from dantian.errors import Illegal, Invalid, Way
from dantian.games.seln.effects import DEFENSE, KI, TWICE
from dantian.games.seln.invocation import named_sources, spend_uses
from dantian.games.seln.rules import Rules, Table
from dantian.games.seln.rulings import PLAIN, Edge, Ruling
from dantian.games.seln.sheets import Construct, Cultivator, Try
from dantian.games.seln.terms import ATTRIBUTES, Element, Ki, Outcome

_MARGINS = {"flourish": Rules.flourish_margin, "disaster": Rules.disaster_margin}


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


class Challenge:
    """A character's Challenge. Making one refuses whoever cannot take it, and rolls nothing.

    What the edge spends, such as Bonus Ki, goes into the first roll alone.
    """

    def __init__(
        self,
        table: Table,
        who: Cultivator,
        edge: Edge = PLAIN,
        *deeds: str,
        element: Element = "fire",
        at: Sheet | None = None,
        passive: bool = False,
    ) -> None:
        """`deeds` are the words that an effect may be on, and `at` is what is acted upon.

        A `passive` Challenge is no Action.
        """
        if not passive:
            require_able(table, who)
        if edge.bonus_ki and edge.bonus_ki > who.bonus_ki:
            cause = f"{who.name} has {who.bonus_ki} Bonus Ki, not {edge.bonus_ki}."
            raise Illegal(cause, Way("gain some", "bonus_ki", action="seln.give"), field="bonus_ki")
        self.table, self.who, self.edge, self.element, self.at = table, who, edge, element, at
        self.deeds = deeds
        rolls = element, ATTRIBUTES[element], *deeds
        self.called = named_sources(table, who, edge.invoke, rolls, at) if edge.invoke else []

    def roll(self, label: str = "", *extras: Term, gifted_ki: int = 0) -> list[Term]:
        """The result, as the dice and all that is added to them."""
        table, edge, element = self.table, self.edge, self.element
        invoked = spend_uses(table, self.who, self.called)
        if edge.bonus_ki or invoked:
            self.edge, self.called = structs.replace(edge, bonus_ki=0), []
        who = table.fresh(self.who)
        counted = who.counting(table, element, *self.deeds, invoked=invoked, against=self.at)
        ki = who.ki[element]
        if counted:
            # The sum names a player's bonuses by itself.
            unsummed = (b for b in counted if not who.player or b.effect.unit in (KI, TWICE))
            tell_effects(table, who, unsummed)
            ki = Ki(ki.dice + total(terms(counted, KI)), ki.sides, ki.attribute)
        added = [Term(ATTRIBUTES[element], ki.attribute)]
        added += who.added(table, element, counted, rolled=True)
        added += [*extras, *edge.terms(table.rules), Term("carried Penalty", -who.next_penalty)]
        if who.next_penalty:
            table.update(who, next_penalty=0)
        if edge.bonus_ki:
            table.spend(who, Cultivator.bonus_ki, edge.bonus_ki)
        weak_point = isinstance(self.at, Construct) and self.at.name in who.weak_points
        twice = bool(terms(counted, TWICE)) or (weak_point and table.rules.twice_keeps_better)
        if weak_point:
            table.say(f"{who} knows its weak point.", house=Rules.twice_keeps_better)
        label = label or element.title()
        use_up(table, who, counted)
        return throw(table, ki, edge.bonus_ki + gifted_ki, label, added, twice=twice)

    def against(self, difficulty: Difficulty, *extras: Term) -> Attempt:
        ruling = self.edge if isinstance(self.edge, Ruling) else PLAIN
        return judge(self.table, self.roll("", *extras), difficulty, ruling)


def tell_effects(table: Table, who: Cultivator, counted: Iterable[Bearing]) -> None:
    for label, effect in counted if table.narrating else ():
        table.say(f"{label}: {effect.worth} for {who}.", to=who.privy)


def require_able(table: Table, who: Cultivator) -> None:
    if why := who.why_helpless(table):
        raise Illegal(f"{who.name} {why}, and so can take no Actions until someone helps.")


def try_once(table: Table, who: Cultivator, deed: str, at: Sheet) -> None:
    """A player cannot simply repeat something until it works."""
    if not (table.by_player and table.rules.one_try_a_turn):
        return
    if (attempt := Try(deed, at.name)) in who.tried:
        raise Illegal(f"{who.name} has tried that this turn. Another try waits for the next.")
    table.update(who, tried=(*who.tried, attempt))


def named_difficulty(table: Table, given: int | None, what: str = "Difficulty") -> int:
    return table.number(None, f"What is the {what}?") if given is None else given


def difficulty_of(
    table: Table, named: int | None, foe: Cultivator | None, element: Element, who: Sheet | None
) -> Difficulty:
    """A person's opposition, or else the number that the storyteller names."""
    if foe and named is not None:
        raise Invalid("Name a Difficulty or a person who opposes, not both.", field="against")
    if foe:
        return Difficulty([opposition(table, foe, element, who)], foe.privy)
    return Difficulty([Term("", named_difficulty(table, named))])


def opposition(
    table: Table, foe: Cultivator, element: Element, who: Sheet | None, *deeds: str
) -> Term:
    """The Difficulty of someone's Challenge against a person."""
    label = f"({foe.name}'s {element.title()}{', restrained' if element in foe.restrained else ''})"
    if table.rules.opposition == "Standard Value":
        counted = foe.counting(table, element, DEFENSE, *deeds, against=who)
        tell_effects(table, foe, (each for each in counted if each.effect.unit != TWICE))
        return Term(label, foe.standard(table, element, counted), Rules.opposition)
    with table.aside(foe.privy):
        resisting = Challenge(
            table, foe, PLAIN, DEFENSE, *deeds, element=element, at=who, passive=True
        )
        result = table.sum("Result", resisting.roll(f"{foe.name} opposes"))
    return Term(label, result, Rules.opposition)


def applying(*modifiers: tuple[object, int, str]) -> list[Term]:
    """The modifiers whose condition holds."""
    return [Term(label, value) for holds, value, label in modifiers if holds]


def throw(
    table: Table, ki: Ki, bonus_ki: int, label: str, added: Iterable[Term], *, twice: bool = False
) -> list[Term]:
    """Roll some Ki and add the terms. With no Ki at all the result is 0."""
    if (dice := ki.dice + bonus_ki * table.rules.bonus_ki_dice) <= 0:
        return [Term("with no Ki", 0)]
    faces = table.roll(Sum(dice, ki.sides), label)
    if twice:
        faces = max(faces, table.roll(Sum(dice, ki.sides), f"{label} again"))
    first = Term("(the better roll)" if twice else "", faces, bonus_ki and Rules.bonus_ki_dice)
    return [first, *(term for term in added if term.value)]


def outcome_of(rules: Rules, result: int, difficulty: int) -> Outcome:
    if result >= difficulty:
        return "flourish" if result - difficulty >= rules.flourish_margin else "success"
    return "disaster" if difficulty - result >= rules.disaster_margin else "failure"


def judge(
    table: Table,
    rolled: Sequence[Term],
    difficulty: Difficulty,
    ruling: Ruling,
    lead: str = "Result",
    *,
    cite: bool = True,
) -> Attempt:
    """Hold a result against a Difficulty, and tell how it went."""
    result, target = total(rolled), total(difficulty.terms)
    outcome = ruling.outcome or outcome_of(table.rules, result, target)
    to = GM if ruling.hide_difficulty or not table.rules.open_difficulties else difficulty.to
    if to != EVERYONE:
        table.conceal("difficulty", to=to)
    if table.narrating:
        plain = to == EVERYONE and len(difficulty.terms) == 1
        if not plain:
            table.sum("Difficulty", difficulty.terms, to=to)
        met = (
            f" against {arithmetic(difficulty.terms) if plain else target}"
            if to == EVERYONE
            else ""
        )
        ruled = ", by the storyteller's ruling" if ruling.outcome else ""
        house = [term.house for term in (*rolled, *(difficulty.terms if plain else ()))]
        house.append(not ruled and _MARGINS.get(outcome))
        table.say(
            f"{lead} {arithmetic(rolled, result)}{met}: {outcome.title()}{ruled}",
            house=cite and house,
        )
    return Attempt(result, target, outcome)
