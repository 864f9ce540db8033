"""Passing modifiers: how they are laid, invoked and ended."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Annotated, Any

from dantian.engine import (
    Among,
    Cited,
    From,
    Name,
    Positive,
    Source,
    action,
    bearing,
    entry_named,
    holding,
    invoke,
)
from dantian.engine.effects.units import WORDS
from dantian.engine.effects_in_play.counting import ongoing
from dantian.engine.homebrew import Ongoing
from dantian.errors import Illegal
from dantian.games.qi.effects import MODIFIER, Effect
from dantian.games.qi.limits import require_in_play
from dantian.games.qi.rules import Table
from dantian.games.qi.sheets import Cultivator
from dantian.games.qi.sheets.abilities import Trait
from dantian.games.qi.terms import ALL, PERIODS, SCOPES, Scope
from dantian.games.qi.totals import Modifier
from dantian.names import match


def lay(table: Table, who: Cultivator, new: Ongoing, house: Cited = ()) -> None:
    """Put effects on someone, for all to see. Laying them again never cuts them short."""
    old = holding(table.fresh(who).ongoing, new.name)
    if old and old.effects == new.effects:
        new = max(new, old, key=_length)
    table.put(who, Cultivator.ongoing, new)
    table.say(f"On {who}: {new}.", to=who.seen_by(table), house=house)


def _length(held: Ongoing) -> tuple[int, int]:
    if not held.lasts:
        return len(PERIODS), 0
    span = Effect.span(held.lasts)
    return Effect.periods.index(span.period), span.times


def invocable(table: Table, who: Cultivator) -> list[Source]:
    """What someone carries or bears that counts only when it is called on."""
    sources = (*who.gear_effects(table), *ongoing(table, who))
    return [s for s in sources if any(e.uses or e.unit == WORDS for e in s.effects)]


def _invocable(table: Table, given: Mapping[str, Any]) -> list[str]:
    who = given.get("cultivator") or given.get("attacker")
    return [source.name for source in invocable(table, who)] if who else []


Invocable = Annotated[str, Among(_invocable)]


def usable(
    table: Table,
    who: Cultivator,
    source: Source,
    scopes: Collection[str],
    against: Cultivator | None,
) -> list[Effect]:
    """A source's limited effects whose conditions are met."""
    met = bearing(table, who, scopes, [source._replace(invoked=True)], against=against)
    return [effect for name, effect in met if name == source.name and effect.uses]


def call_on(
    table: Table,
    who: Cultivator,
    names: Iterable[str],
    scopes: Collection[str],
    *,
    unit: str = MODIFIER,
    against: Cultivator | None = None,
) -> list[Source]:
    """Spend a use of each of these. One that would do nothing here is refused, and not wasted."""
    known, called = invocable(table, who), []
    for source in dict.fromkeys(entry_named(known, name, "effect to invoke") for name in names):
        limited = usable(table, who, source, scopes, against)
        fitting = [e for e in limited if not e.lasts and e.unit == unit and e.is_on(scopes)]
        timed = tuple(replace(e, uses=None).spelling for e in limited if e.lasts)
        if not (fitting or timed or any(e.unit == WORDS for e in source.effects)):
            raise Illegal(f"{source.name} does nothing for this.", field="invoke")
        called.append(invoke(table, who, source)._replace(effects=tuple(fitting)))
        if timed:
            with table.aside(who.privy):
                lay(table, who, Ongoing(name=f"{source.name}, invoked", effects=timed))
    return called


def scopes_named(table: Table, cultivator: Cultivator, texts: tuple[str, ...]) -> tuple[str, ...]:
    known = dict.fromkeys([*SCOPES, *cultivator.ratings(table)])
    return tuple(dict.fromkeys(match(text, known, "skill, art or kind of total") for text in texts))


@action(book="Modifiers", private="cultivator", party="cultivator")
def effect(
    table: Table,
    cultivator: Cultivator,
    modifier: Modifier,
    *,
    on: tuple[Scope, ...] = (),
    rounds: Positive | None = None,
    once: bool = False,
    source: Name | None = None,
) -> None:
    """Lay a modifier that stays on someone, such as the harm of a critical failure.

    Args:
        cultivator: Who bears it.
        modifier: Its name and size, such as Burnt=-minor.
        on: A skill, an art, attack, defence or tribulation. Without it, every total.
        rounds: How long it lasts. Without it, until it is dispelled.
        once: The first total that it bears on uses it up.
        source: What it does not stack with.

    Example:
        "Lan Yue" "Scalded hands=-minor" --on alchemy --rounds 3
    """
    require_in_play(table, cultivator)
    table.title(f"{modifier.label} falls on {cultivator}")
    trait = Trait(
        name=modifier.label,
        modifier=modifier.value,
        on=scopes_named(table, cultivator, on) or (ALL,),
        source=source or "",
        rounds=rounds,
        once=once,
    )
    lay(table, cultivator, trait.laid())


@action(title="{cultivator} is rid of {effect}", book="Modifiers", private="cultivator")
def dispel(
    table: Table, cultivator: Cultivator, effect: Annotated[Ongoing, From("ongoing")]
) -> None:
    """End an effect before its time.

    Args:
        cultivator: Who bears it.
        effect: Its name.

    Example:
        "Lan Yue" "Scalded hands"
    """
    table.drop(cultivator, Cultivator.ongoing, effect)
    table.say(f"{effect} ends.")
