"""Passing modifiers: how they are laid and ended."""

from typing import Annotated

from msgspec import structs

from dantian.engine import From, Name, Positive, action
from dantian.games.qi.cultivator import Cultivator
from dantian.games.qi.house import Table
from dantian.games.qi.limits import require_in_play
from dantian.games.qi.parts import Effect, named, put, without
from dantian.games.qi.telling import privately
from dantian.games.qi.totals import Modifier
from dantian.games.qi.words import ALL, SCOPES, Scope
from dantian.names import fold, match


def lay(table: Table, cultivator: Cultivator, new: Effect, house: tuple[str, ...] = ()) -> None:
    """Put an effect on someone. Laying it again renews it, and never cuts it short."""
    effects = table.fresh(cultivator).effects
    for old in effects:
        if fold(old.name) == fold(new.name) and old.modifier == new.modifier and new.rounds:
            new = structs.replace(new, rounds=old.rounds and max(old.rounds, new.rounds))
    table.update(cultivator, effects=put(effects, new))
    table.say(f"{new.name} on {cultivator.name}: {new}.", to=cultivator.seen_by(table), house=house)


def scopes_named(table: Table, cultivator: Cultivator, texts: tuple[str, ...]) -> tuple[str, ...]:
    known = dict.fromkeys([*SCOPES, *cultivator.ratings(table)])
    return tuple(dict.fromkeys(match(text, known, "skill, art or kind of total") for text in texts))


@action()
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
    privately(table, f"{modifier.label} falls on {cultivator.name}", cultivator)
    laid = Effect(
        name=modifier.label,
        modifier=modifier.value,
        on=scopes_named(table, cultivator, on) or (ALL,),
        source=source or "",
        rounds=rounds,
        once=once,
    )
    lay(table, cultivator, laid)


@action()
def dispel(table: Table, cultivator: Cultivator, effect: Annotated[str, From("effects")]) -> None:
    """End an effect before its time.

    Args:
        cultivator: Who bears it.
        effect: Its name.

    Example:
        "Lan Yue" "Scalded hands"
    """
    ended = named(cultivator.effects, effect, "effect")
    privately(table, f"{cultivator.name} is rid of {ended.name}", cultivator)
    table.update(cultivator, effects=without(cultivator.effects, ended.name))
