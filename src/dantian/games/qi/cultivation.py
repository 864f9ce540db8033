"""The core and its growth: cycling, Insight, new arts and rewards."""

from typing import Annotated

from msgspec import Meta, Struct, structs

from dantian.engine import Count, From, Name, Options, Term, action, entry_named, holding, terms
from dantian.engine.homebrew import Spent
from dantian.errors import Illegal, Invalid, Way
from dantian.games.qi.effects import CYCLED
from dantian.games.qi.limits import in_play, require_in_play, require_unblocked
from dantian.games.qi.modifiers import Invocable, call_on, lay
from dantian.games.qi.rules import Rules, Table
from dantian.games.qi.sheets import Cultivator, Item
from dantian.games.qi.sheets.abilities import Art, Technique, Trait
from dantian.games.qi.sheets.cultivator import RatingName
from dantian.games.qi.terms import (
    BLOODLINE,
    SCOPES,
    STAGE_ALONE,
    TOP_RATING,
    ArtKind,
    QiType,
    Scope,
    TechniqueKind,
)
from dantian.games.qi.totals import in_force, rating_named, use_up
from dantian.games.qi.treasures import gain, restore
from dantian.names import listed, same

_REWARDS = {"insight": "Insight", "rating": "a rise in a rating", "item": "an item"}


class Cycled(Struct, frozen=True):
    restored: int


class Trained(Struct, frozen=True):
    rating: int
    cost: int


@action(
    title="{cultivator} cycles",
    book="Cultivation",
    by="cultivator",
    open=["invoke"],
    private="cultivator",
    offer=["technique"],
)
def cycle(
    table: Table,
    cultivator: Cultivator,
    technique: Annotated[str, From("cycling", "techniques")] | None = None,
    *,
    invoke: tuple[Invocable, ...] = (),
) -> Cycled:
    """Restore qi with a cycling technique, and take its side effect.

    Args:
        cultivator: Who cycles.
        technique: Which, if not their usual one.
        invoke: An item or effect with limited uses that restores more.

    Example:
        "Lan Yue"
    """
    require_in_play(table, cultivator)
    known = [each for each in cultivator.all_techniques if each.kind == "cycling"]
    if not (known or table.rules.untrained_cycling):
        raise Illegal(
            f"{cultivator.name} has no cycling technique.", Way("gain one", action="qi.learn")
        )
    used = known[0] if known else Technique(name="cycling")
    if technique:
        used = entry_named(known, technique, "cycling technique")
    require_unblocked(cultivator, used.name)
    if cultivator.in_a_fight:
        _take_time(table, cultivator)
    invoked = call_on(table, cultivator, invoke, (), unit=CYCLED)
    effects = [e for e in in_force(table, cultivator, (), invoked) if e.effect.unit == CYCLED]
    base = Term("base", table.rules.cycling, (Rules.cycling, not known and Rules.untrained_cycling))
    qi = table.sum("Qi", [base, Term(used.name, used.rating), *terms(effects, CYCLED)], least=0)
    use_up(table, cultivator, effects)
    restored = restore(table, cultivator, qi)
    if used.side_effect:
        lay(table, cultivator, used.side_effect.laid())
    return Cycled(restored)


def _take_time(table: Table, who: Cultivator) -> None:
    done = spent.used if (spent := holding(who.spent, "cycling")) else 0
    if done >= table.rules.cycles_a_round:
        ruling = table.rules.cite("cycles_a_round")
        wait = Way("go on to the next round", action="qi.next")
        raise Illegal(f"{who.name} has already cycled (house rule: {ruling}).", wait)
    table.put(who, Cultivator.spent, Spent(name="cycling", per="round", used=done + 1))


def _raise(table: Table, cultivator: Cultivator, name: str, told: str = "") -> int:
    """Raise a rating by one, and give its new value."""
    who = table.fresh(cultivator)
    if name == STAGE_ALONE:
        raise Illegal("A stage is not trained.", Way("advance", action="qi.tribulation"))
    new = who.ratings(table)[name] + 1
    if BLOODLINE in who.aliases(name):
        raise Illegal(f"{name} is a bloodline ability, which grows only with stage and items.")
    if new > TOP_RATING:
        raise Illegal(f"{name} is at {TOP_RATING}, the highest rating.")
    if who.cycling and who.cycling.name == name:
        table.update(who, cycling=structs.replace(who.cycling, rating=new))
    elif technique := holding(who.techniques, name):
        table.put(who, Cultivator.techniques, structs.replace(technique, rating=new))
    elif art := holding(who.arts, name):
        table.put(who, Cultivator.arts, structs.replace(art, rating=new))
    else:
        table.update(who, skills=who.skills | {name: new})
    table.say(told or f"{who.name}'s {name} rises to {new}.")
    return new


def _buy(table: Table, cultivator: Cultivator, rating: int, *, free: bool = False) -> Trained:
    cost = 0 if free else rating * table.rules.insight_cost
    table.spend(cultivator, Cultivator.insight, cost, house=Rules.insight_cost)
    return Trained(rating, cost)


@action(book="Ratings", by="cultivator", private="cultivator")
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
    table.title(f"{cultivator} trains {rating}")
    return _buy(table, cultivator, _raise(table, cultivator, rating))


class Lesson(Options, frozen=True, kw_only=True):
    """What is learnt.

    Args:
        kind: The kind of art or technique.
        qi: A qi type that an art uses. Without it, all those of the core.
        traits: How an art shows itself.
        aids: A total that the art adds its power to while it runs, if not those of its kind.
        lays: What a mystic art lays on others, such as "Mired: -2 on attack, evasion".
        needs_hit: What it lays takes hold only through an attack that hits.
        free: It is a reward, and costs no Insight.
    """

    kind: ArtKind | TechniqueKind
    qi: tuple[QiType, ...] = ()
    traits: str = ""
    aids: tuple[Scope, ...] = ()
    lays: Trait | None = None
    needs_hit: bool = False
    free: bool = False


@action(
    title="{cultivator} learns {name}",
    book="The Stages",
    by="cultivator",
    open=["kind", "qi", "traits"],
    private="cultivator",
)
def learn(table: Table, cultivator: Cultivator, name: Name, *, lesson: Lesson) -> Trained:
    """Spend Insight on a new art or technique, at rating I.

    Args:
        cultivator: Who learns.
        name: What it is called.

    Example:
        "Lan Yue" "Rain Needle" --kind striker --qi water
    """
    require_in_play(table, cultivator)
    if taken := same(name, [*SCOPES, STAGE_ALONE, *cultivator.ratings(table)]):
        raise Illegal(f'The name "{taken}" is taken.', Way("raise a rating", action="qi.train"))
    if lacking := cultivator.lacks(lesson.qi):
        raise Illegal(
            f"An art uses its owner's qi, and {cultivator.name} has no {listed(lacking)}."
        )
    if lesson.kind == "cycling" or lesson.kind == "refining":
        if lesson.qi or lesson.traits or lesson.aids or lesson.lays or lesson.needs_hit:
            raise Invalid("Only an art has qi types and traits.")
        technique, what = Technique(name=name, kind=lesson.kind), f"{lesson.kind} technique"
        if lesson.kind == "cycling" and not cultivator.cycling:
            table.update(cultivator, cycling=technique)
        else:
            table.update(cultivator, techniques=(*cultivator.techniques, technique))
    else:
        qi = tuple(dict.fromkeys(lesson.qi)) or cultivator.core
        what = f"{lesson.kind} art of {listed(qi)} qi"
        art = Art(
            name=name,
            kind=lesson.kind,
            qi=qi,
            traits=lesson.traits,
            aids=lesson.aids,
            lays=lesson.lays,
            needs_hit=lesson.needs_hit,
        )
        table.put(cultivator, Cultivator.arts, art).check_abilities()
    rating = _raise(table, cultivator, name, f"A new {what}, at rating I.")
    return _buy(table, cultivator, rating, free=lesson.free)


@action(book="Ratings")
def reward(
    table: Table,
    cultivator: Annotated[tuple[Cultivator, ...], Meta(min_length=1)],
    *,
    insight: Count = 0,
    rating: tuple[RatingName, ...] = (),
    item: tuple[Item, ...] = (),
) -> None:
    """Give Insight, a rise in a rating, or an item.

    Args:
        cultivator: Who has earned it: one, several, or "party". Each gets all of it.
        insight: How much Insight.
        rating: A skill, art or technique that rises by one, at no cost.
        item: An item or a passive ability.

    Example:
        "Bo Tiexin" --insight 3 --rating guard --item "Clear Heart Pill"
        party --insight 2
    """
    if not (insight or rating or item):
        ways = (Way(f"give {what}", option) for option, what in _REWARDS.items())
        raise Invalid("Name the reward.", *ways, field="insight")
    # The party goes on earning after one of them has died.
    earners = {who.name: who for who in cultivator if in_play(table, who)}.values()
    require_in_play(table, *(earners or cultivator))
    named = [who for who in earners if who.privy] or [*earners]
    table.title(f"A reward for {listed(who.name for who in named)}")
    table.confide(named[0].privy)
    for who in earners:
        with table.aside(who.privy):
            if table.gain(who, Cultivator.insight, insight):
                table.say(f"{who} gains {insight} Insight.")
            for name in rating:
                _raise(table, who, rating_named(table, who, name))
            for each in item:
                gain(table, who, each)
