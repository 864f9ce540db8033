"""Effects in play: which of them bear on a roll, using them up, and the passing of time."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from msgspec import structs

from dantian.engine.audience import EVERYONE, GM, Audience
from dantian.engine.blocks import Gauge, Line
from dantian.engine.effects.conditions import Against
from dantian.engine.effects.effect import Effect
from dantian.engine.effects.units import IGNORE, ROLL, WORDS, Periods
from dantian.engine.homebrew import Ongoing, Spent
from dantian.engine.lists import holding, with_entry, without_entry
from dantian.engine.schema.shapes import spelled_key
from dantian.engine.sheets import Character, Scene, Sheet, known_to
from dantian.engine.sums import Term
from dantian.engine.table import Table
from dantian.engine.veil import knows
from dantian.errors import Illegal
from dantian.names import fold
from dantian.reading.condition import Compare, Condition
from dantian.reading.names import singular
from dantian.reading.scenes import InScene, scene_word, scene_words

Measure = Callable[[str], tuple[int | Fraction, int | Fraction | None] | None]
"""Gives a stock's value and maximum by its name, or None if it is not one that it knows."""


class Source(NamedTuple):
    """Something with effects, such as a trait or a charm."""

    name: str
    effects: tuple[Effect, ...]
    invoked: bool = False
    """It was called on for this roll, so its effects count whatever they are on."""
    waits: bool = False
    """Its effects that have no roll, tag or condition of their own count only when invoked."""
    limited: bool = False
    """None of its effects counts unless it is invoked, as with a charm that has charges."""

    @property
    def laid_as(self) -> str:
        """The name under which its lasting effects lie on whoever invoked it."""
        return f"{self.name}, invoked"


class Bearing(NamedTuple):
    """An effect that counts, with the name of its cause."""

    label: str
    effect: Any


def ongoing(table: Table[Any], who: Character | None) -> list[Source]:
    """What lies on someone for now, and what the scene lays on everyone."""
    parse = table.world.game.effect.parse
    held = (*(who.ongoing if who else ()), *table.the(Scene).conditions)
    return [Source(each.name, tuple(map(parse, each.effects))) for each in held]


def scene_lines(table: Table[Any]) -> list[Line]:
    conditions = table.the(Scene).conditions
    return [Line(f"Scene: {', '.join(map(str, conditions))}.")] if conditions else []


def bearing(
    table: Table[Any],
    who: Character | None,
    rolls: Collection[str],
    sources: Iterable[Source] = (),
    *,
    against: Sheet | None = None,
    measure: Measure | None = None,
) -> list[Bearing]:
    """The effects that count on a roll: those of the sources, the ongoing ones and the scene's.

    `rolls` is every word that an effect may name to count here. With none, this gives the effects
    that are on no roll in particular. It changes nothing; see `invoke`.
    """
    found = candidates(table, who, rolls, sources, against)
    return counting(table, who, rolls, found, against, measure)


def candidates(
    table: Table[Any],
    who: Character | None,
    rolls: Collection[str],
    sources: Iterable[Source],
    against: Sheet | None,
) -> list[Bearing]:
    """The first half of `bearing`, which looks at no stock and so can be remembered."""
    return [
        Bearing(source.name, effect)
        for source in (*sources, *ongoing(table, who))
        for effect in source.effects
        if effect.unit != WORDS
        and (source.invoked or _unasked(source, effect, rolls))
        and (not effect.against or (against is not None and effect.is_against(_tags(against))))
        and (effect.comparisons or holds(table, who, effect, None, rolls, against))
    ]


def counting(
    table: Table[Any],
    who: Character | None,
    rolls: Collection[str],
    found: Iterable[Bearing],
    against: Sheet | None,
    measure: Measure | None,
) -> list[Bearing]:
    """The second half: the `candidates` whose tests of a stock are met, and are not ignored."""
    counted = [
        each
        for each in found
        if not each.effect.comparisons or holds(table, who, each.effect, measure, rolls, against)
    ]
    ignored = {scene_word(cause) for _, effect in counted for cause in effect.ignores}
    return [each for each in counted if not _is_ignored(each, ignored)] if ignored else counted


def _tags(foe: Sheet) -> tuple[str, ...]:
    if isinstance(foe, Character) and foe.mask:
        # A grudge against the wearer would show who is behind the mask.
        return (*foe.tags, foe.mask, foe.name) if foe.unmet else (*foe.tags, foe.mask)
    return *foe.tags, foe.name


def _is_ignored(borne: Bearing, causes: set[str]) -> bool:
    """A penalty is from whatever lays it, and from the scene that it waits for."""
    label, effect = borne
    scenes = effect.scenes if "unless" not in effect.when else ()
    penalty = effect.kind.is_penalty(effect.amount)
    return bool(penalty and not causes.isdisjoint({*scene_words([label]), *scenes}))


def _unasked(source: Source, effect: Effect, rolls: Collection[str]) -> bool:
    if effect.uses or source.limited:
        return False
    if effect.on:
        return effect.is_on(rolls)
    standing = effect.kind is not None and (not effect.kind.rolls or effect.kind is IGNORE)
    return not source.waits or standing or bool(effect.against or effect.when)


def holds(
    table: Table[Any],
    who: Character | None,
    effect: Effect,
    measure: Measure | None = None,
    rolls: Collection[str] = (),
    against: Sheet | None = None,
) -> bool:
    """Whether an effect's condition is met."""

    def met(test: Condition) -> bool:
        if isinstance(test, InScene):
            doing = test.word in effect.doings and test.word in map(fold, rolls)
            now = table.the(Scene).conditions
            return doing or singular(test.word) in map(singular, scene_words(c.name for c in now))
        if isinstance(test, Against):
            return against is not None and test.met_by(_tags(against))
        assert isinstance(test, Compare)
        stock = (measure and measure(test.stock)) or (
            who and stocks_of(table, who).get(spelled_key(test.stock))
        )
        return test.met_by(*stock) if stock else False

    return effect.condition is None or effect.condition.holds(met)


def stocks_of(table: Table[Any], who: Character) -> dict[str, tuple[Any, Any]]:
    """Each value and maximum that a condition can test: counters, and the game's own."""
    gauges: Iterable[Gauge] = who.testable_stocks(table)
    return {spelled_key(name): (c.value, c.max) for name, c in who.counters.items()} | {
        spelled_key(gauge.label): (gauge.value, gauge.maximum) for gauge in gauges
    }


def terms(counted: Iterable[Bearing], unit: str) -> list[Term]:
    """The effects of one unit, as the terms of a labelled sum."""
    return [Term(label, int(effect.amount)) for label, effect in counted if effect.unit == unit]


def uses_left(who: Character, source: Source) -> int | None:
    """None if the source can be invoked without limit."""
    if (limit := _limit(source)) is None:
        return None
    spent = holding(who.spent, source.name)
    return max(limit.times - (spent.used if spent else 0), 0)


def _limit(source: Source) -> Periods | None:
    return next((effect.uses for effect in source.effects if effect.uses), None)


def invoke(
    table: Table[Any], who: Character, source: Source, lasting: Collection[Effect] = ()
) -> Source:
    """Call on a source: spend one of its uses or refuse, and quote its words. Call this before
    rolling, and hand the result to `bearing`. Those of its effects that are `lasting` are laid on
    its bearer instead, and count from there."""
    who, to = table.fresh(who), known_to(table, who, "spent")
    if limit := _limit(source):
        if not (left := uses_left(who, source)):
            raise Illegal(f"{who.name} has used up {source.name} for this {limit.period}.")
        spent = Spent(name=source.name, per=limit.period, used=limit.times - left + 1)
        table.put(who, Character.spent, spent)
        table.book(f"{source.name}: {left - 1} left this {limit.period}.", to=to)
    for effect in source.effects:
        if effect.unit == WORDS:
            table.say(f"{source.name}: {effect.words}", to=to)
    if lasting:
        lay(table, who, source.laid_as, (replace(effect, uses=None) for effect in lasting))
    now = tuple(effect for effect in source.effects if effect not in lasting)
    return source._replace(effects=now, invoked=True)


def lay(table: Table[Any], who: Character, name: str, effects: Iterable[Effect]) -> None:
    """Put effects on someone until their durations run out. Laying them again renews them."""
    laid = Ongoing(name=name, effects=tuple(effect.spelling for effect in effects))
    unseen = table.put(who, Character.ongoing, laid).unseen
    if name in unseen and not table.secret:
        table.update(who, unseen=without_entry(unseen, name))
    table.say(f"On {who}: {laid}.", to=known_to(table, who, "ongoing"))


def use_up(table: Table[Any], who: Character, counted: Iterable[Bearing]) -> None:
    """After a roll: run down the effects that counted on it and were for the next roll."""
    for name, effect in counted:
        held = holding(table.fresh(who).ongoing, name) if effect.by_the_roll else None
        if held is None or effect.spelling not in held.effects:
            continue
        left = effect.after(ROLL)
        texts = (
            text if text != effect.spelling else left and left.spelling for text in held.effects
        )
        if kept := tuple(filter(None, texts)):
            table.put(who, Character.ongoing, structs.replace(held, effects=kept))
        else:
            table.drop(who, Character.ongoing, held)
            to = GM if name in who.unseen else known_to(table, who, "ongoing")
            table.book(f"{name} is used up.", to=to)


def elapse(
    table: Table[Any], period: str, among: Iterable[Character] | None = None, *, scene: bool = False
) -> None:
    """A period ends, and with it every shorter one: uses and counters refill, and durations run
    down. It ends for everyone and for the scene; or only `among` some characters, and then for the
    scene only if `scene` says so."""
    language = table.world.game.effect
    ended = language.periods[: language.periods.index(period) + 1]
    for sheet in table.all(Sheet) if among is None else map(table.fresh, among):
        if not knows(sheet, "counters"):
            continue
        for name, counter in sheet.counters.items():
            if counter.refills in ended and counter.max not in (None, counter.value):
                full = structs.replace(counter, value=counter.max)
                table.update(sheet, counters=table.fresh(sheet).counters | {name: full})
        if isinstance(sheet, Character) and (sheet.spent or sheet.ongoing):
            to = known_to(table, sheet, "ongoing")
            left = _run_down(table, sheet, period, to)
            spent = tuple(each for each in sheet.spent if each.per not in ended)
            table.update(sheet, spent=spent, ongoing=left)
    if (scene or among is None) and (now := table.the(Scene)).conditions:
        table.update(now, conditions=_run_down(table, now, period, EVERYONE))


def _run_down(
    table: Table[Any], holder: Character | Scene, period: str, to: Audience
) -> tuple[Ongoing, ...]:
    language, unseen = table.world.game.effect, holder.unseen
    held = holder.conditions if isinstance(holder, Scene) else holder.ongoing
    where = "" if isinstance(holder, Scene) else f" on {holder}"
    for each in held:
        lasts = each.lasts and language.left(language.span(each.lasts), period)
        after = (language.parse(text).after(period) for text in each.effects)
        left = tuple(effect.spelling for effect in after if effect)
        if lasts is None or (each.effects and not left and not lasts):
            held = without_entry(held, each)
            table.announce(each.ending(where), to=GM if each.name in unseen else to)
        else:
            held = with_entry(held, structs.replace(each, effects=left, lasts=str(lasts)))
    return held
