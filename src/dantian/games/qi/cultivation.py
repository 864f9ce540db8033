"""The core and its growth: cycling, Insight, new arts and rewards."""

from typing import Annotated

from msgspec import Struct, structs

from dantian.engine import Count, From, Name, Options, action
from dantian.errors import Illegal, Invalid
from dantian.games.qi.cultivator import Cultivator, RatingName
from dantian.games.qi.effects import lay
from dantian.games.qi.house import Table
from dantian.games.qi.limits import require_in_play, require_unblocked
from dantian.games.qi.lore import Item
from dantian.games.qi.parts import Art, Technique, named, put
from dantian.games.qi.telling import change_qi, privately
from dantian.games.qi.totals import rating_named
from dantian.games.qi.treasures import gain
from dantian.games.qi.words import (
    BLOODLINE,
    SCOPES,
    TOP_RATING,
    ArtKind,
    QiType,
    TechniqueKind,
)
from dantian.names import listed, same


class Cycled(Struct, frozen=True):
    restored: int


class Trained(Struct, frozen=True):
    rating: int
    cost: int


@action(by="cultivator")
def cycle(
    table: Table,
    cultivator: Cultivator,
    technique: Annotated[str, From("cycling", "techniques")] | None = None,
) -> Cycled:
    """Restore qi with a cycling technique, and take its side effect.

    Args:
        cultivator: Who cycles.
        technique: Which, if not their usual one.

    Example:
        "Lan Yue"
    """
    require_in_play(table, cultivator)
    known = [each for each in cultivator.all_techniques if each.kind == "cycling"]
    if not (known or table.rules.untrained_cycling):
        raise Illegal(f"{cultivator.name} has no cycling technique. Learn one first.")
    used = known[0] if known else Technique(name="cycling")
    if technique:
        used = named(known, technique, "cycling technique")
    require_unblocked(cultivator, used.name)
    privately(table, f"{cultivator.name} cycles", cultivator)
    amount = table.rules.cycling + used.rating
    table.say(
        f"{table.rules.cycling} + {used.name} {used.rating} = {amount} qi",
        house=["cycling", "" if known else "untrained_cycling"],
    )
    restored = change_qi(table, cultivator, amount)
    if used.side_effect:
        lay(table, cultivator, used.side_effect)
    return Cycled(restored)


def _change_insight(table: Table, cultivator: Cultivator, by: int) -> None:
    before = table.fresh(cultivator).insight
    if before + by < 0:
        raise Illegal(f"That costs {-by} Insight, and {cultivator.name} has {before}.")
    table.update(cultivator, insight=before + by)
    table.say(f"Insight {before} -> {before + by}.", house="insight_cost" if by < 0 else ())


def _raise(table: Table, cultivator: Cultivator, name: str) -> int:
    """Raise a rating by one, and give its new value."""
    who = table.fresh(cultivator)
    new = who.ratings(table)[name] + 1
    if BLOODLINE in who.aliases(name):
        raise Illegal(f"{name} is a bloodline ability, which grows only with stage and items.")
    if new > TOP_RATING:
        raise Illegal(f"{name} is at {TOP_RATING}, the highest rating.")
    if who.cycling and who.cycling.name == name:
        table.update(who, cycling=structs.replace(who.cycling, rating=new))
    elif technique := next((each for each in who.techniques if each.name == name), None):
        table.update(who, techniques=put(who.techniques, structs.replace(technique, rating=new)))
    elif art := who.all_arts(table).get(name):
        table.update(who, arts=put(who.arts, structs.replace(art, rating=new)))
    else:
        table.update(who, skills=who.skills | {name: new})
    table.say(f"{name}: {new - 1} -> {new}.")
    return new


def _buy(table: Table, cultivator: Cultivator, name: str, *, free: bool = False) -> Trained:
    rating = _raise(table, cultivator, name)
    cost = 0 if free else rating * table.rules.insight_cost
    if cost:
        _change_insight(table, cultivator, -cost)
    return Trained(rating, cost)


@action(by="cultivator")
def train(table: Table, cultivator: Cultivator, rating: RatingName) -> Trained:
    """Spend Insight to raise a skill, an art or a technique by one.

    Args:
        cultivator: Who trains.
        rating: What they raise.

    Example:
        "Lan Yue" evasion
    """
    require_in_play(table, cultivator)
    rating = rating_named(table, cultivator, rating)
    privately(table, f"{cultivator.name} trains {rating}", cultivator)
    return _buy(table, cultivator, rating)


class Lesson(Options, frozen=True, kw_only=True):
    """What is learnt.

    Args:
        kind: The kind of art or technique.
        qi: A qi type that an art uses. Without it, all those of the core.
        traits: How an art shows itself.
        free: It is a reward, and costs no Insight.
    """

    kind: ArtKind | TechniqueKind
    qi: tuple[QiType, ...] = ()
    traits: str = ""
    free: bool = False


@action(by="cultivator", open=["kind", "qi", "traits"])
def learn(table: Table, cultivator: Cultivator, name: Name, *, lesson: Lesson) -> Trained:
    """Spend Insight on a new art or technique, at rating I.

    Args:
        cultivator: Who learns.
        name: What it is called.

    Example:
        "Lan Yue" "Rain Needle" --kind striker --qi water
    """
    require_in_play(table, cultivator)
    if taken := same(name, [*SCOPES, *cultivator.ratings(table)]):
        raise Illegal(f'The name "{taken}" is taken. To raise a rating, use train.')
    if lacking := cultivator.lacks(lesson.qi):
        raise Illegal(
            f"An art uses its owner's qi, and {cultivator.name} has no {listed(lacking)}."
        )
    privately(table, f"{cultivator.name} learns {name}", cultivator)
    if lesson.kind == "cycling" or lesson.kind == "refining":
        if lesson.qi or lesson.traits:
            raise Invalid("Only an art has qi types and traits.")
        technique = Technique(name=name, kind=lesson.kind)
        if lesson.kind == "cycling" and not cultivator.cycling:
            table.update(cultivator, cycling=technique)
        else:
            table.update(cultivator, techniques=(*cultivator.techniques, technique))
    else:
        qi = tuple(dict.fromkeys(lesson.qi)) or cultivator.core
        art = Art(name=name, kind=lesson.kind, qi=qi, traits=lesson.traits)
        table.update(cultivator, arts=(*cultivator.arts, art))
    return _buy(table, cultivator, name, free=lesson.free)


@action()
def reward(
    table: Table,
    cultivator: Cultivator,
    *,
    insight: Count = 0,
    rating: tuple[RatingName, ...] = (),
    item: tuple[Item, ...] = (),
) -> None:
    """Give Insight, a rise in a rating, or an item.

    Args:
        cultivator: Who has earned it.
        insight: How much Insight.
        rating: A skill, art or technique that rises by one, at no cost.
        item: An item or a passive ability.

    Example:
        "Bo Tiexin" --insight 3 --rating guard --item "Clear Heart Pill"
    """
    require_in_play(table, cultivator)
    if not (insight or rating or item):
        raise Invalid("Name the reward with --insight, --rating or --item.")
    privately(table, f"{cultivator.name} is rewarded", cultivator)
    if insight:
        _change_insight(table, cultivator, insight)
    for name in rating:
        _raise(table, cultivator, rating_named(table, cultivator, name))
    for each in item:
        gain(table, cultivator, each)
