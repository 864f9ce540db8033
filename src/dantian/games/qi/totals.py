"""Totals: stage + one rating + the largest modifier from each source."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from msgspec import Struct

from dantian import engine
from dantian.games.qi.cultivator import Cultivator
from dantian.games.qi.house import Rules, Table
from dantian.games.qi.words import ALL, covers, read_size
from dantian.names import fold, listed, match
from dantian.numbers import signed


@dataclass(frozen=True)
class Modifier(engine.Modifier):
    example: ClassVar[str] = "SOURCE=SIZE"
    source: str = ""
    """What it does not stack with, if that is not simply its label."""

    @classmethod
    def parse(cls, text: str) -> Self:
        label, size = engine.labelled(text, "furnace=minor or din=-2")
        return cls(label, read_size(size))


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
    def rulings(self) -> tuple[str, ...]:
        """The house rules that settled it. The text itself settles a stack of bonuses."""
        values = [modifier.value for modifier in self.offered]
        if min(values) >= 0:
            return ()
        return ("largest", "ties") if max(values) == -min(values) else ("largest",)

    def __str__(self) -> str:
        offered = listed(f"{each.label} {signed(each.value)}" for each in self.offered)
        outcome = f"only {signed(self.counted.value)} counts" if self.counted else "they cancel"
        return f"One source gives {offered}: {outcome}."


class Total(Struct, frozen=True):
    who: Cultivator
    name: str
    rating: int
    stacks: tuple[Stack, ...]
    scopes: tuple[str, ...]
    rulings: tuple[str, ...]
    """The house rules that decided what could count."""

    @property
    def modifiers(self) -> list[Modifier]:
        return [stack.counted for stack in self.stacks if stack.counted]

    @property
    def value(self) -> int:
        return self.who.rank + self.rating + sum(each.value for each in self.modifiers)

    def __str__(self) -> str:
        terms = [f"{self.who.stage} {self.who.rank} + {self.name} {self.rating}"]
        terms += [f"{'-' if m.value < 0 else '+'} {m.label} {abs(m.value)}" for m in self.modifiers]
        return f"{' '.join(terms)} = {self.value}"


def rating_named(table: Table, cultivator: Cultivator, text: str) -> str:
    return match(text, cultivator.ratings(table), "skill or art")


def total_of(
    table: Table,
    cultivator: Cultivator,
    rating: str,
    purpose: str = ALL,
    extra: Iterable[Modifier] = (),
) -> Total:
    """The total for a check, an attack, a defence or a tribulation. It changes nothing."""
    cultivator = table.fresh(cultivator)
    scopes = (*cultivator.aliases(rating), purpose, ALL)
    return _summed(table, cultivator, rating, scopes, extra)


def power_of(table: Table, cultivator: Cultivator, art: str) -> Total:
    """An art's power. Only the modifiers that single the art out can bear on it."""
    scopes = tuple(cultivator.aliases(art)) if table.rules.modified_power else ()
    return _summed(table, table.fresh(cultivator), art, scopes, ())


def _summed(
    table: Table, who: Cultivator, rating: str, scopes: tuple[str, ...], extra: Iterable[Modifier]
) -> Total:
    sources = defaultdict[str, list[Modifier]](list)
    carried = (modifier for on, modifier in _carried(table, who, rating) if covers(on, scopes))
    for modifier in (*carried, *extra):
        sources[fold(modifier.source or modifier.label)].append(modifier)
    stacks = tuple(Stack.of(offered, table.rules) for offered in sources.values())
    rulings = tuple(_rulings(table, who, rating, scopes))
    return Total(who, rating, who.ratings(table)[rating], stacks, scopes, rulings)


def _rulings(table: Table, who: Cultivator, rating: str, scopes: tuple[str, ...]) -> Iterator[str]:
    runs = any(run.rounds and run.name == rating for run in who.running)
    if runs and covers(who.art(table, rating).aided, scopes):
        yield "art_aids_itself"
    if sum(covers(scar.on, scopes) for scar in who.scars) > 1:
        yield "scars_stack"


def _carried(
    table: Table, who: Cultivator, rating: str
) -> Iterator[tuple[tuple[str, ...], Modifier]]:
    """Every modifier on the sheet, with what it bears on."""
    for run in who.running:
        if run.rounds and run.power and (run.name != rating or table.rules.art_aids_itself):
            art = who.art(table, run.name)
            yield art.aided, Modifier(art.name, run.power, art.source)
    for item in who.gear(table):
        if item.modifier:
            yield item.on, Modifier(item.name, item.modifier, item.source)
    for effect in who.effects:
        if effect.modifier:
            yield effect.on, Modifier(effect.name, effect.modifier, effect.source)
    for scar in who.scars:
        yield scar.on, Modifier(scar.name, scar.penalty, "" if table.rules.scars_stack else "scars")


def tell_total(table: Table, label: str, total: Total) -> None:
    """Show the sum term by term. Of the GM's cultivators, players learn only what it comes to."""
    if not total.who.privy:
        table.say(f"{label}: {total.value}")
    with table.aside(total.who.privy):
        table.say(f"{label}: {total}" if total.who.privy else str(total), house=total.rulings)
        for stack in total.stacks:
            if len(stack.offered) > 1:
                table.say(str(stack), house=stack.rulings)


def use_up(table: Table, *totals: Total) -> None:
    """End the effects that were good for one total."""
    for total in totals:
        who = table.fresh(total.who)
        spent = [
            effect for effect in who.effects if effect.once and covers(effect.on, total.scopes)
        ]
        table.update(who, effects=tuple(effect for effect in who.effects if effect not in spent))
        for effect in spent:
            table.say(f"{effect.name} is used up.", to=who.privy)
