"""The dice that casters and their targets roll, with all that bears on them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Final

from msgspec import structs

from dantian.dice import Hits
from dantian.engine import (
    Among,
    Bearing,
    Modifier,
    Options,
    Policy,
    Source,
    Term,
    arithmetic,
    bearing,
    call_on,
    invocable,
    knows,
    terms,
    total,
    use_up,
    uses_left,
    would_count,
)
from dantian.errors import Illegal
from dantian.games.elemental.effects import DICE, SUCCEED, SUCCESSES
from dantian.games.elemental.rules import Rules, Table
from dantian.games.elemental.sheets import Being, Caster, Encounter, skill_terms
from dantian.games.elemental.terms import NOTHING, Element, PlainRoll
from dantian.numbers import counted

THE_DIE: Final = (Rules.die_sides, Rules.success_on)


def _invocable(table: Table, given: Mapping[str, Any]) -> list[Source]:
    who = given.get("caster") or given.get("who") or given.get("viewer")
    return invocable(table, who, who.traits) if who else []


class Edge(Options, frozen=True, kw_only=True):
    """What tips one roll.

    Args:
        modifier: Dice added or taken away, with the reason.
        invoke: A trait or an ongoing effect to call on, which spends one of its uses.
    """

    modifier: tuple[Modifier, ...] = ()
    invoke: tuple[Annotated[str, Among(_invocable)], ...] = ()


EVEN: Final = Edge()


@dataclass(frozen=True)
class Pool:
    """Someone's dice for one roll, term by term."""

    name: str
    base: Sequence[Term]
    effects: Sequence[Bearing]
    rules: Rules

    @property
    def terms(self) -> list[Term]:
        return [*self.base, *terms(self.effects, DICE.key)]

    @property
    def dice(self) -> int:
        return total(self.terms)

    @property
    def is_tipped(self) -> bool:
        """Whether there is more to it than one number, so that a post should spell it out."""
        return bool(self.effects) or any(term.value for term in self.base[1:])

    @property
    def free(self) -> list[Term]:
        """The successes that need no dice."""
        return terms(self.effects, SUCCESSES.key)

    @property
    def draw(self) -> Hits:
        faces = (term.value for term in terms(self.effects, SUCCEED.key))
        lowest = min(min(faces, default=self.rules.success_on), self.rules.die_sides)
        return Hits(max(self.dice, 0), self.rules.die_sides, lowest)

    def __str__(self) -> str:
        dice = counted(self.dice, "die", "dice")
        made_of = (
            f"{arithmetic(self.terms)} = " if any(term.value for term in self.terms[1:]) else ""
        )
        others = (f"; {label}: {e.worth}" for label, e in self.effects if e.kind is not DICE)
        return f"{self.name}: {made_of}{dice}{''.join(others)}."

    def chances(self) -> dict[int, float]:
        chances = defaultdict[int, float](float)
        for rolled, chance in self.draw.distribution().items():
            chances[max(rolled + total(self.free), 0)] += chance
        return chances

    def roll(self, table: Table, who: Being, label: str) -> int:
        rolled = table.roll(self.draw, label, to=who.privy)
        use_up(table, who, self.effects)
        if not self.free:
            return rolled
        return table.sum("Successes", [Term("rolled", rolled), *self.free], least=0, to=who.privy)


def as_one(foes: Sequence[Being]) -> Being | None:
    """Against several, an effect needs a tag that they all have."""
    if not foes or not all(knows(each, "tags") for each in foes):
        return next((each for each in foes if not knows(each, "tags")), None)
    shared = tuple(tag for tag in foes[0].tags if all(tag in each.tags for each in foes))
    return structs.replace(foes[0], tags=shared)


def _effects(
    table: Table,
    who: Being,
    rolls: Collection[str],
    against: Sequence[Being],
    called: Iterable[Source],
) -> list[Bearing]:
    sources = [*(trait.source for trait in who.traits), *called]
    return bearing(table, table.fresh(who), rolls, sources, against=as_one(against))


def spell_rolls(verb: str, elements: Iterable[Element], *more: str) -> list[str]:
    """The words that an effect on this spell can be on."""
    return ["spells", "spell", "casting", *more, *(w for e in elements for w in (e, f"{verb} {e}"))]


def spell_pool(
    table: Table,
    caster: Caster,
    verb: str,
    element: Element,
    rolls: Collection[str] = (),
    against: Sequence[Being] = (),
    edge: Edge = EVEN,
    called: Iterable[Source] = (),
) -> Pool:
    if element not in (skill := known_spells(table, caster, verb)):
        cause = f"{caster.name} does not know {verb} {element.title()}."
        raise Illegal(cause, field="element")
    rating = Term(*table.the(Encounter).rating(element))
    base = [*skill_terms(skill[element]), rating, *(Term(m.label, m.value) for m in edge.modifier)]
    effects = _effects(table, caster, rolls or spell_rolls(verb, [element]), against, called)
    return Pool(f"{verb} {element}", base, effects, table.rules)


def known_spells(table: Table, caster: Caster, verb: str) -> Mapping[Element, Any]:
    if verb == "Create":
        return caster.creates
    return (caster.creates if table.rules.create_dismisses else {}) | caster.dismisses


def casting_pool(table: Table, caster: Caster, *pools: Pool) -> Pool:
    """Report the pool, or the two that are combined, and give the one to roll."""
    choose = min if table.rules.combined_pool == "smaller" else max
    rolled = choose(pools, key=lambda pool: pool.dice)
    if rolled.dice <= 0:
        raise Illegal(f"{caster.name} has no dice to cast with here. {rolled}")
    for pool in pools if table.narrating else ():
        house = pool is rolled and [THE_DIE, len(pools) > 1 and Rules.combined_pool]
        show = table.say if pool.is_tipped else table.work
        show(str(pool), to=caster.privy, house=house)
    return rolled


def _plain_rolls(roll: PlainRoll) -> list[str]:
    return [roll, "defence"] if roll == "dodge" else [roll]


def plain_pool(
    table: Table,
    who: Being,
    roll: PlainRoll,
    against: Sequence[Being] = (),
    edge: Edge = EVEN,
    called: Iterable[Source] = (),
) -> Pool:
    """The dice for anything but a spell, which a sheet may have left out."""
    rolls = _plain_rolls(roll)
    listed = (Term(each, dice) for each in rolls if (dice := getattr(who, each)) is not None)
    dice = next(listed, Term("unlisted", table.rules.unlisted_dice, Rules.unlisted_dice))
    base = [dice, *(Term(m.label, m.value) for m in edge.modifier)]
    name = f"{who.name}'s {roll.replace('dodge', 'Dodge')}"
    return Pool(name, base, _effects(table, who, rolls, against, called), table.rules)


def roll_plain(
    table: Table,
    who: Being,
    roll: PlainRoll,
    against: Sequence[Being] = (),
    edge: Edge | None = None,
) -> int:
    """Without an `edge` the roll is thrust on them, so they are asked about limited effects."""
    names = edge.invoke if edge else _asked(table, table.fresh(who), roll, against)
    called = call_on(table, who, who.traits, names, _plain_rolls(roll), against=as_one(against))
    pool = plain_pool(table, who, roll, against, edge or EVEN, called)
    if table.narrating and (pool.effects or pool.base[1:] or pool.base[0].house):
        show = table.say if pool.is_tipped else table.work
        show(str(pool), to=who.privy, house=pool.base[0].house)
    return pool.roll(table, who, pool.name)


def limited(table: Table, who: Being, roll: PlainRoll, against: Sequence[Being]) -> dict[str, str]:
    """What they could spend a use of on this roll, with what each does."""
    rolls, foe = _plain_rolls(roll), as_one(against)
    return {
        source.name: "; ".join(map(str, source.effects))
        for source in invocable(table, who, who.traits)
        if uses_left(who, source)
        and any(would_count(table, who, e, rolls, foe) for e in source.effects if e.kind and e.uses)
    }


def _asked(table: Table, who: Being, roll: PlainRoll, against: Sequence[Being]) -> list[str]:
    if not (offers := limited(table, who, roll, against)):
        return []
    policy = Policy("limited effects are saved", lambda: NOTHING)
    question = f"Call on something for this {roll} roll?"
    answer = table.pick(who, question, offers | {NOTHING: ""}, topic="invoke", policy=policy)
    return [answer] if answer in offers else []
