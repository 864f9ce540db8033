"""The GM's side of an encounter: its elements, its sources and its clock."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from dantian.engine import EVERYONE, Acted, Name, Shorthand, action, close_round, elapse
from dantian.errors import Illegal, Way
from dantian.games.elemental.board import elements_grid
from dantian.games.elemental.created import vanish
from dantian.games.elemental.rules import Rules, Table
from dantian.games.elemental.sheets import Caster, Encounter, Matter
from dantian.games.elemental.terms import (
    ELEMENTS,
    Element,
    Rating,
    Supply,
    by_element,
    duration,
    supply_text,
)


@action(title="An encounter begins: {name}", book="Dominance")
def begin(
    table: Table,
    name: Name,
    *,
    dominance: tuple[Annotated[dict[Element, Rating], Shorthand(by_element)], ...] = (),
    source: tuple[Annotated[dict[Element, Supply], Shorthand(by_element)], ...] = (),
    wind: bool = False,
) -> None:
    """Start an encounter, which ends the one before.

    Args:
        name: Where it is.
        dominance: ELEMENT=RATING, as when you rate one. An element that is left out is balanced.
        source: ELEMENT=AMOUNT, as when you give one a source. An element that is left out has none.
        wind: There is a wind, which scatters created air at once.

    Example:
        "The ferry" --dominance water=3,earth=inferior --source water=plentiful,air=plentiful
    """
    encounter = Encounter(
        name=name,
        dominance={element: rating for given in dominance for element, rating in given.items()},
        sources={element: supply for given in source for element, supply in given.items()},
        wind=wind,
    ).settle(table)
    if not table.the(Encounter).over:
        _wind_down(table)
    table.save(Acted())
    table.show(elements_grid(table.save(encounter)))
    if wind:
        table.say("A wind blows.")


@action(title="The balance of the elements shifts", book="Dominance")
def rate(table: Table, element: Element, rating: Rating) -> None:
    """Rate an element in this encounter. A newly dominant one leaves the last balanced.

    Args:
        element: Which element.
        rating: 1 to 4 for the dice of a dominant element; or balanced, subordinate, inferior or
            impotent.

    Example:
        air 2
        fire inferior
    """
    before = table.the(Encounter)
    kept = {
        other: held
        for other, held in before.dominance.items()
        if not (isinstance(held, int) and isinstance(rating, int))
    }
    after = table.update(before, dominance=kept | {element: rating})
    for each in ELEMENTS:
        if each == element or before.rating(each) != after.rating(each):
            table.say(f"{each.title()}: {before.rating_text(each)} -> {after.rating_text(each)}.")


@action(book="Source", party="brought_by")
def source(
    table: Table, element: Element, amount: Supply, *, brought_by: Caster | None = None
) -> None:
    """Say how much of an element is in sight, or is carried by a caster.

    Args:
        element: Which element.
        amount: Cubic metres, or plentiful, or makeshift for something like burning oil. 0 is none.
        brought_by: The caster who has it with them, from one encounter to the next; or "party".

    Example:
        water plentiful
        fire makeshift --brought-by Tiye
    """
    encounter = table.the(Encounter)
    before = brought_by.carries if brought_by else encounter.sources
    after = {each: supply for each, supply in (before | {element: amount}).items() if supply}
    if brought_by:
        table.title(f"{brought_by} brings a source of {element}")
        table.confide(brought_by.privy)
        table.update(brought_by, carries=after)
    else:
        table.title(f"A source of {element}")
        table.update(encounter, sources=after)
    whose = f"{brought_by.name}'s {element}" if brought_by else element.title()
    table.say(f"{whose}: {supply_text(before.get(element))} -> {supply_text(amount)}.")


@action(book="Created Matter")
def end(table: Table) -> None:
    """End the encounter, so that created matter starts to fade.

    Example:
        --note "The raiders scatter."
    """
    encounter = table.the(Encounter)
    if encounter.over:
        ways = Way("let time pass", action="elemental.next"), Way("go on", action="elemental.begin")
        raise Illegal("The encounter is already over.", *ways)
    table.title(f"The encounter ends: {encounter.name}".removesuffix(": "))
    table.update(encounter, over=True)
    table.say(f"It lasted {duration(encounter.seconds)}.")
    _wind_down(table)


def _wind_down(table: Table) -> None:
    for matter in table.all(Matter):
        if (fading := table.save(matter.fading(table.rules))) != matter:
            told = f"{matter.name} will be gone in {fading.time_left(table.rules)}."
            table.say(told, to=matter.seen_by(table), house=Rules.fading_minutes)
    elapse(table, "encounter")


class Passed(Struct, frozen=True):
    seconds: int
    vanished: tuple[str, ...]


@action(book="Creating Matter")
def next_(
    table: Table,
    unit: Literal["action", "minute", "hour"] = "action",
    count: Annotated[int, Meta(ge=1, le=10_000)] = 1,
    *,
    anyway: bool = False,
) -> Passed:
    """Let time pass. Created matter vanishes when its time is up.

    Args:
        unit: What passes. In one action, everyone has time for one spell.
        count: How many of them.
        anyway: Go on, though questions are still open.

    Example:
        action
        minute 30
    """
    close_round(table, "action", anyway=anyway)
    seconds = count * {"action": table.rules.action_seconds, "minute": 60, "hour": 3600}[unit]
    encounter = table.the(Encounter)
    now = table.update(encounter, seconds=encounter.seconds + seconds).seconds
    table.title(f"Time passes: {duration(seconds)}")
    clock = f"Clock: {duration(encounter.seconds)} -> {duration(now)}."
    table.book(clock, house=unit == "action" and Rules.action_seconds)
    for _ in range(seconds // table.rules.action_seconds):
        before = table.world.fork()
        elapse(table, "action")
        if not table.world.changed_from(before):
            break
    vanished = []
    for matter in table.all(Matter):
        if matter.seconds_left and matter.seconds_left <= seconds:
            vanished.append(matter)
            vanish(table, matter, "vanishes")
        elif matter.seconds_left:
            after = table.update(matter, seconds_left=matter.seconds_left - seconds)
            told = (
                f"{matter.name}: {matter.time_left(table.rules)} -> {after.time_left(table.rules)}."
            )
            table.book(told, to=matter.seen_by(table))
    table.pretend(vanished=[each.name for each in vanished if each.seen_by(table) == EVERYONE])
    return Passed(now, tuple(each.name for each in vanished))
