"""Paths and Auras: how a core gains qi types, and refines them into complex ones."""

from collections.abc import Collection, Mapping
from typing import Annotated, Any

from msgspec import Meta, Struct, structs

from dantian.engine import Among, From, Name, action, holding, knows
from dantian.errors import Ambiguous, Illegal, Invalid, Way
from dantian.games.qi.arts import end_art
from dantian.games.qi.limits import require_in_play, require_living, require_unblocked
from dantian.games.qi.rules import Rules, Table
from dantian.games.qi.sheets import Aura, Cultivator
from dantian.games.qi.sheets.abilities import Path
from dantian.games.qi.sheets.lineage import Refinement, refinements
from dantian.games.qi.terms import MOST_TYPES, QiType
from dantian.names import listed, match

_CULTIVATE = Way("draw qi from an Aura", action="qi.cultivate")


class Walked(Struct, frozen=True):
    path: str
    gained: str


@action(title="{cultivator} founds {name}", book="Paths", private="cultivator")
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
        raise Illegal(f"{cultivator.name} walks {cultivator.path.name}.", _CULTIVATE)
    return _change(table, cultivator, name, lost=cultivator.core, gained=tuple(dict.fromkeys(qi)))


def _in_auras(table: Table, given: Mapping[str, Any]) -> list[str]:
    return [qi for aura in table.all(Aura) for qi in aura.qi]


@action(book="Cultivation", by="cultivator", open=["at", "rename"], private="cultivator")
def cultivate(
    table: Table,
    cultivator: Cultivator,
    qi: Annotated[QiType, Among(_in_auras)],
    *,
    at: Aura,
    rename: Name | None = None,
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
        raise Illegal("A path holds at most three qi types.", Way("merge two", action="qi.refine"))
    table.title(f"{cultivator} cultivates {qi} qi at {at.name}", at)
    note_holder(table, at, cultivator)
    name = rename or (path.name if path else table.text(cultivator, "What is your path called?"))
    return _change(table, cultivator, name, lost=() if path else cultivator.core, gained=(qi,))


def _complex(table: Table, given: Mapping[str, Any]) -> list[str]:
    return [way.into for way in refinements(table)]


@action(
    book="Paths", by="cultivator", open=["into", "rename"], private="cultivator", offer=["into"]
)
def refine(
    table: Table,
    cultivator: Cultivator,
    qi: Annotated[tuple[QiType, ...], Meta(max_length=2), From("core")] = (),
    *,
    into: Annotated[QiType, Among(_complex)] | None = None,
    rename: Name | None = None,
) -> Walked:
    """Merge two qi types into a complex one, or turn one by means of a treasure.

    Args:
        cultivator: Who refines.
        qi: The one or two types that are given up. They can be left out if you say into what.
        into: The complex qi, if they could make several.
        rename: The path's new name.

    Example:
        "Lan Yue" water wind --rename "Path of the Grey Morning"
    """
    _draw_on_refining(table, cultivator)
    if cultivator.path is None:
        raise Illegal(f"{cultivator.name} has no path yet.", _CULTIVATE)
    if lacking := cultivator.lacks(qi):
        raise Illegal(f"{cultivator.path} has no {listed(lacking, 'or')} qi.")
    if len(set(qi)) < len(qi):
        raise Invalid("Name two different types to merge, or one to turn.")
    if not (qi or into):
        raise Invalid(
            "Name the qi to give up, or what it becomes.", Way("name that", "into"), field="into"
        )
    way = _refinement(table, cultivator, qi, into)
    qi = qi or tuple(each for each in cultivator.core if each in way.qi)
    if way.into in cultivator.core:
        raise Illegal(f"{cultivator.path.name} already has {way.into} qi.")
    table.title(f"{cultivator} refines {listed(qi)} into {way.into}")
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
        table.work(f"Refining technique: {used}.")
    elif table.rules.untrained_refining:
        table.work("No refining technique is listed.", house=Rules.untrained_refining)
    else:
        raise Illegal(
            f"{cultivator.name} has no refining technique.", Way("gain one", action="qi.learn")
        )


def _refinement(
    table: Table, cultivator: Cultivator, qi: tuple[str, ...], into: str | None
) -> Refinement:
    ways = [
        way
        for way in refinements(table)
        if into in (None, way.into) and (way.qi == set(qi) if qi else not cultivator.lacks(way.qi))
    ]
    if not ways and not qi:
        raise Illegal(f"Nothing in {cultivator.name}'s core refines into {into}.")
    if not ways:
        lack = "No recipe merges" if len(qi) == 2 else "No treasure turns"
        raise Illegal(
            f"{lack} {listed(qi)} into {into or 'a complex qi'}, and refining never runs in "
            "reverse. The GM can add a recipe, or a treasure that turns one type."
        )
    at_hand = {(way.into, way.qi): way for way in ways if way.treasure in (None, *cultivator.items)}
    if not at_hand:
        treasures = listed((way.treasure or "" for way in ways), "or")
        raise Illegal(f"That takes the treasure {treasures}, which {cultivator.name} lacks.")
    if len(at_hand) > 1:
        each = (f"{way.into} from {listed(sorted(way.qi))}" for way in at_hand.values())
        field = "into" if qi else "qi"
        raise Ambiguous(
            f"That could make {listed(each, 'or')}.", Way("say which", field), field=field
        )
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
            table.book(f"{art.name} {fares}.", house=Rules.arts_follow)
            if not follows and (run := holding(who.running, art.name)):
                end_art(table, who, run)
    if table.rules.arts_follow:
        arts = tuple(structs.replace(art, qi=changed(art.qi)) for art in who.arts)
        bloodline = who.bloodline and structs.replace(who.bloodline, qi=changed(who.bloodline.qi))
        table.update(who, arts=arts, bloodline=bloodline)
    return Walked(name, listed(gained))


def note_holder(table: Table, aura: Aura, visitor: Cultivator) -> None:
    """Whether a holder objects is the GM's story, so the rules only point the trespass out."""
    if knows(aura, "holder") and aura.holder not in (None, visitor.name):
        table.say(f"{aura.name} is held by {aura.holder}.", to=aura.audience(table, "holder"))


@action(book="Auras", offer=["holder"])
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
        table.title(f"{holder} claims {aura.name}", aura, holder)
    else:
        table.title(f"{aura.name} lies unclaimed", aura)
    if aura.holder and aura.holder != (holder and holder.name):
        table.say(f"{aura.holder} loses it.", to=aura.audience(table, "holder"))
    table.update(aura, holder=holder and holder.name)
