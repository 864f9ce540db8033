"""Paths and Auras: how a core gains qi types, and refines them into complex ones."""

from collections.abc import Collection
from typing import Annotated

from msgspec import Meta, Struct, structs

from dantian.engine import From, Name, action, knows
from dantian.errors import Ambiguous, Illegal, Invalid
from dantian.games.qi.cultivator import Cultivator
from dantian.games.qi.house import Table
from dantian.games.qi.limits import require_in_play, require_living, require_unblocked
from dantian.games.qi.lore import Aura, Refinement, refinements
from dantian.games.qi.parts import Path
from dantian.games.qi.telling import openly, privately
from dantian.games.qi.words import MOST_TYPES, QiType
from dantian.names import listed, match


class Walked(Struct, frozen=True):
    path: str
    gained: str


@action()
def found(
    table: Table,
    cultivator: Cultivator,
    name: Name,
    qi: Annotated[tuple[QiType, ...], Meta(min_length=1, max_length=MOST_TYPES)],
) -> Walked:
    """Set a cultivator whose core is still pure on a path of their own.

    Args:
        cultivator: The founder.
        name: The path's name.
        qi: Its one to three qi types.

    Example:
        "Little Cao" "Path of the Reed Flute" wind
    """
    require_living(cultivator)
    if cultivator.path:
        raise Illegal(f"{cultivator.name} walks {cultivator.path.name}. Use cultivate or refine.")
    privately(table, f"{cultivator.name} founds {name}", cultivator)
    return _change(table, cultivator, name, lost=cultivator.core, gained=tuple(dict.fromkeys(qi)))


@action(by="cultivator", open=["at", "rename"])
def cultivate(
    table: Table, cultivator: Cultivator, qi: QiType, *, at: Aura, rename: Name | None = None
) -> Walked:
    """Draw one of an Aura's qi types into the core. The first takes the place of pure qi.

    Args:
        cultivator: Who cultivates.
        qi: The type to draw.
        at: The Aura.
        rename: The path's new name.

    Example:
        "Bo Tiexin" fire --at "Kiln Hollow" --rename "Path of the Buried Forge"
    """
    _draw_on_refining(table, cultivator)
    qi, path = match(qi, at.qi, f"qi at {at.name} called"), cultivator.path
    if path and qi in path.qi:
        raise Illegal(f"{path.name} already has {qi} qi.")
    if path and len(path.qi) == MOST_TYPES:
        raise Illegal("A path holds at most three qi types. Refine two into one first.")
    privately(table, f"{cultivator.name} cultivates {qi} qi at {at.name}", cultivator, at)
    note_holder(table, at, cultivator)
    name = rename or (path.name if path else table.text(cultivator, "What is your path called?"))
    return _change(table, cultivator, name, lost=() if path else cultivator.core, gained=(qi,))


@action(by="cultivator", open=["into", "rename"])
def refine(
    table: Table,
    cultivator: Cultivator,
    qi: Annotated[tuple[QiType, ...], Meta(min_length=1, max_length=2), From("core")],
    *,
    into: QiType | None = None,
    rename: Name | None = None,
) -> Walked:
    """Merge two qi types into a complex one, or turn one by means of a treasure.

    Args:
        cultivator: Who refines.
        qi: The one or two types that are given up.
        into: The complex qi, if they could make several.
        rename: The path's new name.

    Example:
        "Lan Yue" water wind --rename "Path of the Grey Morning"
    """
    _draw_on_refining(table, cultivator)
    if cultivator.path is None:
        raise Illegal(f"{cultivator.name} has no path yet. Cultivate at an Aura first.")
    if lacking := cultivator.lacks(qi):
        raise Illegal(f"{cultivator.path} has no {listed(lacking, 'or')} qi.")
    if len(set(qi)) < len(qi):
        raise Invalid("Name two different types to merge, or one to turn.")
    way = _refinement(table, cultivator, qi, into)
    if way.into in cultivator.core:
        raise Illegal(f"{cultivator.path.name} already has {way.into} qi.")
    privately(table, f"{cultivator.name} refines {listed(qi)} into {way.into}", cultivator)
    if way.treasure:
        table.say(f"By means of {way.treasure}.")
    return _change(table, cultivator, rename or cultivator.path.name, lost=qi, gained=(way.into,))


def _draw_on_refining(table: Table, cultivator: Cultivator) -> None:
    """Say which technique is used, or refuse someone who can use none."""
    require_living(cultivator)
    require_unblocked(cultivator, "refining")
    if known := [each for each in cultivator.techniques if each.kind == "refining"]:
        used = next((each for each in known if not cultivator.blocked(each.name)), known[0])
        require_unblocked(cultivator, used.name)
        table.say(f"Refining technique: {used}.")
    elif table.rules.untrained_refining:
        table.say("No refining technique is listed.", house="untrained_refining")
    else:
        raise Illegal(f"{cultivator.name} has no refining technique. Learn one first.")


def _refinement(
    table: Table, cultivator: Cultivator, qi: tuple[str, ...], into: str | None
) -> Refinement:
    ways = [way for way in refinements(table) if way.qi == set(qi) and into in (None, way.into)]
    if not ways:
        lack = "No recipe merges" if len(qi) == 2 else "No treasure turns"
        raise Illegal(
            f"{lack} {listed(qi)} into {into or 'a complex qi'}, and refining never runs in "
            "reverse. The GM can add a recipe, or a treasure that turns one type."
        )
    at_hand = {way.into: way for way in ways if way.treasure in (None, *cultivator.items)}
    if not at_hand:
        treasures = listed((way.treasure or "" for way in ways), "or")
        raise Illegal(f"That takes the treasure {treasures}, which {cultivator.name} lacks.")
    if len(at_hand) > 1:
        raise Ambiguous(f"That could make {listed(at_hand, 'or')}. Say which with --into.")
    return next(iter(at_hand.values()))


def _change(
    table: Table, who: Cultivator, name: str, *, lost: Collection[str], gained: tuple[str, ...]
) -> Walked:
    def changed(types: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(n for old in types for n in (gained if old in lost else [old])))

    path = Path(name=name, qi=changed(who.core) if lost else (*who.core, *gained))
    table.update(who, path=path)
    table.say(f"{who.path or 'A pure core'} -> {path}")
    for art in who.all_arts(table).values():
        if changed(art.qi) != art.qi:
            follows = table.rules.arts_follow
            fares = f"now uses {listed(changed(art.qi))} qi" if follows else "lies dormant"
            table.say(f"{art.name} {fares}.", house="arts_follow")
    if table.rules.arts_follow:
        arts = tuple(structs.replace(art, qi=changed(art.qi)) for art in who.arts)
        bloodline = who.bloodline and structs.replace(who.bloodline, qi=changed(who.bloodline.qi))
        table.update(who, arts=arts, bloodline=bloodline)
    return Walked(name, listed(gained))


def note_holder(table: Table, aura: Aura, visitor: Cultivator) -> None:
    """Whether a holder objects is the GM's story, so the rules only point the trespass out."""
    if knows(aura, "holder") and aura.holder not in (None, visitor.name):
        table.say(f"{aura.name} is held by {aura.holder}.", to=aura.audience(table, "holder"))


@action()
def claim(table: Table, aura: Aura, holder: Cultivator | None = None) -> None:
    """Record who holds an Aura.

    Args:
        aura: The Aura.
        holder: Who has won it. Without one, it lies unclaimed.

    Example:
        "Kiln Hollow" "Bo Tiexin"
    """
    if holder:
        require_in_play(table, holder)
        openly(table, f"{holder.name} claims {aura.name}", aura, holder)
    else:
        openly(table, f"{aura.name} lies unclaimed", aura)
    if aura.holder and aura.holder != (holder and holder.name):
        table.say(f"{aura.holder} loses it.", to=aura.audience(table, "holder"))
    table.update(aura, holder=holder and holder.name)
