"""The end of a round, a fight or a week: what runs out, what comes back, and what falls due."""

from collections.abc import Iterable
from typing import Literal, TypeVar

from msgspec import structs

from dantian.engine import effects_text, elapse
from dantian.engine.sheets import Scene
from dantian.games.unending.anam import pay
from dantian.games.unending.effects import Effect
from dantian.games.unending.overload import adjust
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist, Technique
from dantian.games.unending.sheets.belongings import Charm
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.sheets.qualities import Trait
from dantian.games.unending.stress import helpless
from dantian.games.unending.terms import progress

Period = Literal["round", "fight", "week"]
Fading = TypeVar("Fading", Trait, Charm)


def end_period(table: Table, period: Period, among: Iterable[Artist] | None = None) -> None:
    """A period ends, and with it every shorter one, for everyone or only `among` some.

    Losing an effect can fill a track, so a fight must be carried on afterwards.
    """
    artists = table.all(Artist) if among is None else [*map(table.fresh, among)]
    in_a_scene = bool(table.the(Scene).conditions)
    timed = [Profile(table, each).frozen() for each in artists if in_a_scene or _is_timed(each)]
    elapse(table, period, None if among is None else artists, scene=True)
    for before in timed:
        artist = table.get(Artist, before.artist.name)
        with table.aside(artist.privy):
            charms = (_refilled(table, charm, period) for charm in artist.charms)
            table.update(
                artist,
                charms=tuple(c if c.spends_charges else _faded(table, c, period) for c in charms),
                traits=tuple(_lasting(table, artist.traits, period)),
            )
            for name, study in artist.techniques.items():
                if study.sustained:
                    _keep_up(table, table.fresh(artist), table.get(Technique, name), period)
            adjust(table, before)


def _is_timed(artist: Artist) -> bool:
    held: list[Trait | Charm] = [*artist.traits, *artist.charms]
    return bool(
        artist.ongoing
        or any(counter.refills for counter in artist.counters.values())
        or any(charm.refills for charm in artist.charms)
        or any(study.sustained for study in artist.techniques.values())
        or any(effect.lasts for each in held for effect in each.effects)
    )


def _has_ended(span: str | None, period: Period) -> bool:
    return span in Effect.periods[: Effect.periods.index(period) + 1]


def _refilled(table: Table, charm: Charm, period: Period) -> Charm:
    if not _has_ended(charm.refills, period) or not charm.spent:
        return charm
    table.book(
        f"{charm.name}: charges {progress(charm.max_charges, charm.max_charges, charm.spent)}"
    )
    return structs.replace(charm, charges=charm.max_charges)


def _faded(table: Table, held: Fading, period: Period) -> Fading:
    """An effect with uses keeps its duration, which starts afresh each time it is invoked."""
    if not any(effect.lasts for effect in held.effects):
        return held
    after = [(effect, effect if effect.uses else effect.after(period)) for effect in held.effects]
    if gone := [effect for effect, left in after if left is None]:
        table.say(f"{held.name} wears off ({effects_text(gone)}).")
    return structs.replace(held, effects=tuple(left for _, left in after if left))


def _lasting(table: Table, traits: Iterable[Trait], period: Period) -> Iterable[Trait]:
    """A trait goes with the last of its effects."""
    for trait in traits:
        if (faded := _faded(table, trait, period)).effects or not trait.effects:
            yield faded


def _keep_up(table: Table, artist: Artist, technique: Technique, period: Period) -> None:
    if not _has_ended(technique.upkeep_per, period):
        return
    able = artist.held >= technique.upkeep and not helpless(table, artist)
    if period == technique.upkeep_per and able:
        pay(table, artist, technique.upkeep, f"the upkeep of {technique.name}")
    else:
        table.save(artist.studying(technique.name, sustained=False))
        table.say(f"{artist} lets {technique.name} lapse.")
