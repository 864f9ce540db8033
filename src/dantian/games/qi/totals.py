"""Totals: stage + one rating + the largest modifier from each source."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from msgspec import Struct, structs

from dantian import engine
from dantian.engine import Bearing, Cited, Source, Term, arithmetic, bearing, holding
from dantian.games.qi.effects import MODIFIER, Effect
from dantian.games.qi.rules import Rules, Table
from dantian.games.qi.sheets import Cultivator
from dantian.games.qi.terms import ALL, STAGE_ALONE, read_size
from dantian.names import fold, listed, match, same
from dantian.numbers import signed


@dataclass(frozen=True)
class Modifier(engine.Modifier):
    example: ClassVar[str] = "SOURCE=SIZE"
    sample: ClassVar[str] = "furnace +2"
    source: str = ""
    """What it does not stack with, if that is not simply its label."""

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(*engine.read_modifier(text, read_size, '"furnace minor" or "din -2"'))


class Stack(Struct, frozen=True):
    """The modifiers from one source, and the one of them that counts."""

    offered: tuple[Modifier, ...]
    counted: Modifier | None

    @classmethod
    def of(cls, offered: Sequence[Modifier], rules: Rules) -> Self:
        high = max(offered, key=lambda modifier: modifier.value)
        low = min(offered, key=lambda modifier: modifier.value)
        if rules.largest == "value" or high.value > -low.value:
            return cls(tuple(offered), high)
        if high.value < -low.value:
            return cls(tuple(offered), low)
        return cls(tuple(offered), {"bonus": high, "penalty": low}.get(rules.ties))

    @property
    def rulings(self) -> Cited:
        """The house rules that settled it. The text itself settles a stack of bonuses."""
        values = [modifier.value for modifier in self.offered]
        kinds = any(each.source.endswith(" arts") for each in self.offered)
        tied = max(values) == -min(values)
        return kinds and Rules.arts_stack, min(values) < 0 and Rules.largest, tied and Rules.ties

    def __str__(self) -> str:
        offered = listed(f"{each.label} {signed(each.value)}" for each in self.offered)
        outcome = f"only {signed(self.counted.value)} counts" if self.counted else "they cancel"
        return f"One source gives {offered}: {outcome}."


class Total(Struct, frozen=True):
    who: Cultivator
    rating: str
    terms: tuple[Term, ...]
    stacks: tuple[Stack, ...]
    effects: tuple[Bearing, ...]
    """Every effect that bore on it, those that a larger one outweighed too."""

    @property
    def value(self) -> int:
        return engine.total(self.terms)

    def __str__(self) -> str:
        return f"{arithmetic(self.terms)} = {self.value}"


def rating_named(table: Table, cultivator: Cultivator, text: str) -> str:
    ratings = cultivator.ratings(table)
    return same(text, [*ratings, STAGE_ALONE]) or match(text, ratings, "skill or art")


def total_of(
    table: Table,
    who: Cultivator,
    rating: str,
    purpose: str = ALL,
    extra: Iterable[Modifier] = (),
    *,
    against: Cultivator | None = None,
    invoked: Sequence[Source] = (),
) -> Total:
    """The total for a check, an attack, a defence or a tribulation. It changes nothing."""
    who = table.fresh(who)
    scopes = who.scopes(rating, purpose)
    effects = in_force(table, who, scopes, [*invoked, *_own(table, who, rating)], against=against)
    return _summed(table, who, rating, [e for e in effects if e.effect.is_on(scopes)], extra)


def power_of(table: Table, who: Cultivator, art: str) -> Total:
    """An art's power. Only the modifiers that single the art out can bear on it."""
    who = table.fresh(who)
    scopes = who.aliases(art) if table.rules.modified_power else []
    effects = in_force(table, who, scopes, _own(table, who, art))
    return _summed(table, who, art, [e for e in effects if e.effect.names(scopes)], ())


def in_force(
    table: Table,
    who: Cultivator,
    scopes: Collection[str] = (),
    sources: Iterable[Source] = (),
    *,
    against: Cultivator | None = None,
) -> list[Bearing]:
    """The effects of these sources, of someone's gear, of what lies on them and of the scene."""
    sources = [*sources, *who.gear_effects(table)]
    return list(dict.fromkeys(bearing(table, who, scopes, sources, against=against)))


def _own(table: Table, who: Cultivator, rating: str) -> Iterator[Source]:
    """What running arts add, and what scars take away."""
    rules = table.rules
    for run in who.running:
        art = who.art(table, run.name)
        if run.rounds and (run.name != rating or rules.art_aids_itself) and art.aided(rules):
            aid = Effect(MODIFIER, run.power, art.aided(rules), source=art.like(rules))
            yield Source(art.name, (aid,))
    for scar in who.scars:
        if scar.on:
            harm = Effect(
                MODIFIER, scar.penalty, scar.on, source="" if rules.scars_stack else "scars"
            )
            yield Source(scar.name, (harm,))


def _summed(
    table: Table, who: Cultivator, rating: str, effects: list[Bearing], extra: Iterable[Modifier]
) -> Total:
    borne = (Modifier(name, e.amount, e.source) for name, e in effects if e.unit == MODIFIER)
    sources = defaultdict[str, list[Modifier]](list)
    for modifier in (*borne, *extra):
        if modifier.value:
            sources[fold(modifier.source or modifier.label)].append(modifier)
    stacks = tuple(Stack.of(offered, table.rules) for offered in sources.values())
    two_scars = sum(bool(holding(who.scars, name)) for name, _ in effects) > 1
    terms = (
        Term(who.stage, who.rank),
        Term(rating, who.ratings(table).get(rating, 0), two_scars and Rules.scars_stack),
        *(Term(each.counted.label, each.counted.value) for each in stacks if each.counted),
    )
    return Total(who, rating, terms, stacks, tuple(effects))


def tell(table: Table, label: str, total: Total, house: Cited = ()) -> None:
    """Show the sum term by term. Of the GM's cultivators, players learn only what it comes to."""
    with table.aside(total.who.privy):
        show = table.say if total.stacks else table.work
        show(f"{label}: {total}.", house=[house, *(term.house for term in total.terms)])
        for stack in total.stacks:
            if len(stack.offered) > 1:
                table.say(str(stack), house=stack.rulings)


def make(table: Table, label: str, total: Total, house: Cited = ()) -> int:
    """Commit to a total: show it, and use up whatever was good for only one."""
    tell(table, label, total, house)
    use_up(table, total.who, total.effects)
    return total.value


def use_up(table: Table, who: Cultivator, effects: Iterable[Bearing]) -> None:
    engine.use_up(table, who, effects := list(effects))
    for name, effect in effects:
        if effect.once and (held := holding(table.fresh(who).ongoing, name)):
            left = tuple(text for text in held.effects if Effect.parse(text) != effect)
            if left:
                table.put(who, Cultivator.ongoing, structs.replace(held, effects=left))
            else:
                table.drop(who, Cultivator.ongoing, held)
                table.book(f"{name} is used up.", to=who.privy)
