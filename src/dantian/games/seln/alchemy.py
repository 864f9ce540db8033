"""Alchemy: jury rigging, synthesis and deconstruction."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from dantian.engine import Name, Policy, Term, action, holding
from dantian.engine.audience import both
from dantian.errors import Illegal, Way
from dantian.games.seln.belongings import (
    Held,
    destroy_item,
    gain_item,
    gain_reagent,
    new_copy,
    require_spare,
)
from dantian.games.seln.challenge import (
    Attempt,
    Challenge,
    Difficulty,
    applying,
    difficulty_of,
    require_able,
    try_once,
)
from dantian.games.seln.effects import SYNTHESIS
from dantian.games.seln.invocation import Invoked, named_sources, spend_uses
from dantian.games.seln.rules import Rules, Table
from dantian.games.seln.rulings import OWN_EDGE, PLAIN, Ruling
from dantian.games.seln.sheets import Cultivator, Item, Recipe
from dantian.games.seln.terms import ATTRIBUTES, Crystals
from dantian.names import listed, match, same


class Rigged(Attempt, frozen=True):
    element: str


class Synthesized(Struct, frozen=True):
    item: str
    standard: int
    required: int


class Deconstructed(Attempt, frozen=True):
    destroyed: bool
    reagent: str | None


@action(book="Jury Rig", by="who", open=[*OWN_EDGE, "against"])
def jury_rig(
    table: Table,
    who: Cultivator,
    element: Literal["air", "water", "earth"],
    *,
    difficulty: int | None = None,
    against: Cultivator | None = None,
    creative: bool = False,
    fun: bool = False,
    hurry: bool = False,
    serious_hurry: bool = False,
    tainted: bool = False,
    worn: bool = False,
    ruling: Ruling = PLAIN,
) -> Rigged:
    """Roll Fire in place of another element, once a Scene.

    Args:
        who: Who improvises.
        element: The element that Fire stands in for.
        difficulty: The Difficulty before jury rigging. Without it the storyteller is asked.
        against: A person, whose Standard Value in that element is then the Difficulty.
        creative: The materials are well used: -3.
        fun: It sounds like fun: -3.
        hurry: In a hurry: +2.
        serious_hurry: Seriously in a hurry: +5.
        tainted: The materials are stolen or tainted: +3.
        worn: The materials are rotted or worn: +5.

    Example:
        Ilse earth --difficulty 12 --creative --hurry
    """
    table.title(f"{who} jury rigs in place of {element.title()}", who)
    challenge = Challenge(table, who, ruling, "jury rig", at=against)
    if who.jury_rigged:
        raise Illegal(f"{who.name} has jury rigged once this Scene.")
    if hurry and serious_hurry and not table.rules.hurries_stack:
        raise Illegal("By house rule it is a hurry or a serious hurry, not both.", field="hurry")
    table.update(who, jury_rigged=True)
    base = difficulty_of(table, difficulty, against, element, who)
    terms = [*base.terms]
    if element != who.bane or table.rules.bane_rig_stacks:
        terms.append(Term("jury rig", 2))
    if element == who.bane:
        terms.append(Term("jury rig for the Bane", 4, Rules.bane_rig_stacks))
    terms += applying(
        (creative, -3, "creative"),
        (fun, -3, "fun"),
        (hurry, 2, "hurry"),
        (serious_hurry, 5, "serious hurry"),
        (tainted, 3, "tainted"),
        (worn, 5, "worn"),
    )
    # The terms show their Bane, which only their own sheet tells.
    went = challenge.against(Difficulty(terms, both(base.to, who.privy)))
    table.say(f"Read it as a {went.outcome.title()} in {element.title()}.")
    return Rigged(*went.parts, element)


@action(title="{who} harvests {cores}", book="Crystal Core Alchemy", party="who")
def harvest(table: Table, who: Cultivator, cores: Crystals) -> None:
    """Grant crystal cores that a character has harvested.

    Args:
        who: Who harvested them.
        cores: Their kind and number.

    Example:
        Ilse "WaterEarth x2"
    """
    table.confide(who.confidants(table))
    if table.rules.harvest_by_circle and cores.kind.circle > who.circle:
        raise Illegal(
            f"{cores.kind} cores are harvested from Circle {cores.kind.circle}, and {who.name} is "
            f"of Circle {who.circle}.",
            Way("put them on the sheet anyway", action="set"),
        )
    table.gain(who, Cultivator.cores, cores.count, key=cores.kind)


@action(title="{who} synthesizes {recipe}", book="Synthesize", by="who", open=["hearth", "invoke"])
def synthesize(
    table: Table, who: Cultivator, recipe: Recipe, *, hearth: bool = False, invoke: Invoked = ()
) -> Synthesized:
    """Craft a recipe. There is no roll: the Fire Standard Value must reach the recipe's.

    Args:
        who: The crafter.
        recipe: What to make.
        hearth: Work at their own Hearth, and add its Fire bonus.
        invoke: An Art or item whose limited use is spent on this.

    Example:
        Ilse "Wind Lantern" --hearth
    """
    table.confide(who.confidants(table))
    require_able(table, who)
    standard = table.sum(
        "Standard Value", _mastery(table, who, recipe, hearth, invoke), to=who.privy
    )
    if standard < recipe.standard:
        helps = who.hearth.get("fire", 0) > 0 and not hearth
        raise Illegal(
            f"{recipe.name} needs a Fire Standard Value of {recipe.standard}, and {who.name} has "
            f"{standard}.",
            *([Way("work at the Hearth", "hearth")] if helps else []),
            field="hearth" if helps else "",
        )
    _use_ingredients(table, who, recipe)
    table.say(f"It takes a Fire Standard Value of {recipe.standard}, and that is met.")
    table.put(who, Cultivator.crafted, recipe.name)
    table.drop(who, Cultivator.studied, recipe)
    gain_item(table, who, item := _product(table, recipe))
    return Synthesized(item.name, standard, recipe.standard)


def _product(table: Table, recipe: Recipe) -> Item:
    made = [item for item in table.all(Item) if same(item.design, [recipe.name])]
    if pattern := holding(made, recipe.name) or next(iter(made), None):
        return new_copy(table, pattern)
    name = table.unused_name(Item, recipe.name)
    return table.add(
        Item(
            name=name,
            circle=recipe.circle,
            recipe=recipe.name,
            hidden=recipe.hidden,
            alias=recipe.alias,
        )
    )


def _mastery(
    table: Table, who: Cultivator, recipe: Recipe, hearth: bool, names: Iterable[str]
) -> list[Term]:
    """Only what is the crafter's own counts: no Bonus Ki, and no passing bonus."""
    if not (fire := who.ki["fire"]).dice:
        return [Term("with no Ki", 0)]
    called = named_sources(table, who, names, ("fire", ATTRIBUTES["fire"], SYNTHESIS))
    if foreign := [source.name for source in called if source.name not in who.in_use]:
        raise Illegal(f"{listed(foreign)} is no Art or equipment of theirs.", field="invoke")
    invoked = spend_uses(table, who, called)
    counted = table.fresh(who).counting(table, "fire", SYNTHESIS, invoked=invoked)
    if passing := [each.label for each in counted if each.label not in who.in_use]:
        table.work(f"Too passing to count in a synthesis: {listed(passing)}.", to=who.privy)
    own = (each for each in counted if each.label in who.in_use)
    terms = [Term(f"({fire})", fire.standard), *who.added(table, "fire", own)]
    if hearth:
        if "fire" not in who.hearth:
            raise Illegal(f"{who.name} has no Hearth with a Fire bonus.", field="hearth")
        terms.append(Term("Hearth", who.hearth["fire"]))
    if table.rules.scrap_aids_synthesis and same(recipe.name, who.studied):
        terms.append(Term("from scrapping one", fire.sides // 2, Rules.scrap_aids_synthesis))
    return terms


def _use_ingredients(table: Table, who: Cultivator, recipe: Recipe) -> None:
    cores = Counter(each.kind for each in recipe.cores for _ in range(each.count))
    if short := cores - Counter(who.cores):
        lacks = listed(str(Crystals(kind, count)) for kind, count in short.items())
        raise Illegal(
            f"The crystal cores of {recipe.name} must match exactly, and {who.name} lacks {lacks}.",
            Way("gain more", action="seln.harvest"),
        )
    if missing := [str(p) for p in recipe.reagents if who.reagents_held(p.name) < p.count]:
        more = Way("gain some", "reagent", action="seln.give")
        raise Illegal(f"{who.name} lacks {listed(missing)} for {recipe.name}.", more)
    for kind, count in cores.items():
        table.spend(who, Cultivator.cores, count, key=kind)
    for part in recipe.reagents:
        gain_reagent(table, who, part.name, -part.count)


@action(
    title="{who} deconstructs {item}",
    book="Deconstruct",
    by="who",
    open=[*OWN_EDGE, "hurry", "silent", "in_combat"],
)
def deconstruct(
    table: Table,
    who: Cultivator,
    item: Held,
    *,
    hurry: bool = False,
    silent: bool = False,
    metal: bool = False,
    bane: bool = False,
    in_combat: bool = False,
    reagent: Name | None = None,
    ruling: Ruling = PLAIN,
) -> Deconstructed:
    """Break down an unused item for one of its reagents.

    Args:
        who: Who holds it.
        item: The item.
        hurry: In a hurry: +5.
        silent: Without a sound: +5.
        metal: It has metal parts, though its sheet shows none: +3.
        bane: It holds their Bane, though its sheet does not show it: +2.
        in_combat: In combat: +10.
        reagent: The reagent to salvage, or what an item that lists none yields.

    Example:
        Ilse "Cracked Crossbow" --silent
    """
    challenge = Challenge(table, who, ruling, "deconstruct", at=item)
    require_spare(who, item)
    if item.cultivated or item.immune:
        why = "a cultivated weapon, and so" if item.cultivated else "marked as"
        raise Illegal(f"{item.name} is {why} immune to Deconstruct.", field="item")
    try_once(table, who, "deconstruct", item)
    parts = item.made_of(table)
    if reagent and parts:
        reagent = match(reagent, [part.name for part in parts], f"reagent in {item.name} called")
    tier = item.tier or item.circle * table.rules.tier_per_circle
    has_metal = metal or item.metal or any(part.metal for part in parts)
    terms = [Term(f"(tier {tier})", 8 * tier, not item.tier and Rules.tier_per_circle)]
    terms += applying(
        (hurry, 5, "hurry"),
        (silent, 5, "silent"),
        (has_metal, 3, "metal parts"),
        (bane or who.bane in item.elements, 2, "Bane"),
        (in_combat, 10, "in combat"),
    )
    went = challenge.against(Difficulty(terms, who.privy))
    salvaged = _salvage(table, who, item, went, reagent) if went.succeeded else None
    if went.outcome == "failure":
        table.say(f"Nothing comes loose, and {item.name} is left whole.")
    else:
        destroy_item(table, who, item)
    if salvaged:
        table.say(f"{who} salvages {salvaged}.", to=who.privy)
        gain_reagent(table, who, salvaged, 1)
    return Deconstructed(*went.parts, went.outcome != "failure", salvaged)


def _salvage(
    table: Table, who: Cultivator, item: Item, went: Attempt, named: str | None
) -> str | None:
    if not (parts := item.made_of(table)):
        question = (
            f"{item.name} lists no reagents. Which reagent of Circle {item.circle} does it yield?"
        )
        return named or table.text(
            None, question, policy=Policy("any reagent", lambda: "a reagent")
        )
    offered = [part.name for part in parts if went.outcome == "flourish" or not part.metal]
    if not offered:
        table.say("Its reagents are all metal, which takes a Flourish.")
        return None
    if named in offered:
        return named
    return table.pick(who, "Which reagent is salvaged?", offered, topic="reagent")
