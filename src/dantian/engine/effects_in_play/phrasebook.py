"""Effects as pick-lists, and a box of them as it is read."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from dantian.engine.effects.conditions import Against
from dantian.engine.effects.effect import ARROW, Effect
from dantian.engine.effects.rule import Rule
from dantian.engine.effects.units import EVERY_ROLL, IGNORE, ROLL, Periods, Unit
from dantian.engine.effects_in_play.entering import Remark, read_effects, remarks, vocabulary_of
from dantian.engine.effects_in_play.holding import effects_in
from dantian.engine.sheets import Character, Record
from dantian.engine.table import Table
from dantian.errors import Invalid, Refused
from dantian.names import fold
from dantian.reading.condition import Condition, clauses, joined, parts_of
from dantian.reading.picking import (
    Blank,
    Kind,
    Menu,
    Offer,
    Phrasebook,
    Picks,
    Readback,
    Values,
    comparison,
    named,
    plain_kind,
)
from dantian.reading.scenes import USUAL_SCENES, InScene


class EffectBook(Phrasebook):
    noun = "an effect"

    def __init__(self, table: Table[Any], bearer: Record | None, had: Collection[Effect] = ()):
        """The effects that the bearer `had` are not read again, as they are not on saving."""
        self._kind: type[Effect] = table.world.game.effect
        self._vocabulary, self._had = vocabulary_of(table, bearer), had

    @staticmethod
    def on_sheet(table: Table[Any], record: Record) -> EffectBook:
        return EffectBook(table, record, {*effects_in(table, record)})

    def passages(self, text: str) -> list[str]:
        """Rules that were read from the same words are saved a line each, and stay together."""
        by_words: dict[str, list[str]] = {}
        for line in super().passages(text):
            by_words.setdefault(_words_in(line), []).append(line)
        return ["\n".join(lines) for lines in by_words.values()]

    def _remark(self, passage: str) -> tuple[Sequence[Effect], Remark]:
        given = [*map(self._kind.parse, passage.splitlines())]
        effects = read_effects(self._vocabulary, given, self._had)
        told = [*remarks("", effects, self._vocabulary)]
        plain = Remark("", "", tuple(str(each) for each in effects if each.kind))
        return effects, max(told, key=lambda remark: bool(remark.fault), default=plain)

    def understand(self, passage: str) -> Readback:
        _, remark = self._remark(passage)
        if not remark.fault:
            story = "" if remark.rules else "Words for the story, with no rule."
            return Readback(remark.rules, remark=remark.waits or story, words=_words_in(passage))
        own, arrow, rule = remark.words.rpartition(ARROW)
        words = own if arrow else rule
        sentences = self._kind.sentences(rule, self._vocabulary)
        unread = [span for sentence in sentences for span in sentence.reading.unread]
        offers = []
        if remark.nearest:
            text = _worded(words, [*remark.rules, *remark.nearest])
            offers.append(Offer(f"Use {'; '.join(remark.nearest)}", text))
        if remark.rules:
            offers.append(Offer("The rest is only story", _worded(words, remark.rules)))
        elif '"' not in words:
            offers.append(Offer("It is only story", f'"{words}"'))
        return Readback(remark.rules, remark.fault, "", rule, unread, offers)

    def picks(self, passage: str) -> Picks:
        remark = self._remark(passage)[1] if passage else Remark("", "")
        rules = filter(None, map(self._kind.spelled, (*remark.rules, *remark.nearest)))
        return Picks({}, [self._menu.clause(rule, _condition_of(rule)) for rule in rules])

    def write(self, picks: Picks, passage: str) -> str:
        """The GM's own words stay, with the picked rules beside them."""
        rules = []
        for clause in picks.clauses:
            fields, condition = self._menu.made(clause)
            condition = joined("and", map(_foes_last, parts_of(condition)))
            foes = next((part for part in parts_of(condition) if isinstance(part, Against)), None)
            rest = joined("and", (part for part in parts_of(condition) if part is not foes))
            rule = self._kind(
                against=", ".join(foes.tags if foes else ()), when=clauses(rest), **fields
            )
            rule.check()
            if self._kind.spelled(str(rule)) is None:
                raise Invalid("One rule cannot hold all of that. Leave a condition out.")
            rules.append(str(rule))
        return _worded(self._own_words(passage), rules)

    def _own_words(self, passage: str) -> str:
        if not passage or ARROW in passage:
            return passage and _words_in(passage.splitlines()[0])
        try:
            return self._remark(passage)[0][0].words
        except Refused:
            return ""

    def menu(self, about: Values) -> Menu:
        return self._menu

    @cached_property
    def _menu(self) -> Menu:
        names, vocabulary = self._vocabulary.names, self._vocabulary
        scenes = _sorted([*names.scenes, *USUAL_SCENES.meanings])
        tests = [
            plain_kind("the scene is", InScene, Blank("word", "Scene", options=scenes, other=True)),
            plain_kind(
                "the foe is",
                Against,
                Blank("tags", "Tag", "several", _sorted(names.tags), other=True),
            ),
        ]
        stock = Blank(
            "stock", "Stock", options=named(vocabulary.stocks), other=vocabulary.any_stock
        )
        if stock.options or stock.other:
            tests.append(comparison("a stock", stock, shares=True))
        if doings := self._kind.doings:
            tests.insert(0, _doing(doings))
        return Menu([self._deed(unit) for unit in (*self._kind.units, IGNORE)], tests)

    def _deed(self, unit: Unit) -> Kind:
        names, periods = self._vocabulary.names, named(self._kind.periods)
        families = [roll.partition(" (")[0] for roll in names.rolls]
        rolls, blanks = _sorted([*names.rolls, *families]), []
        if unit.takes_amount:
            blanks.append(Blank("amount", "N", "number"))
        if unit is IGNORE:
            causes = _sorted([*names.scenes, *USUAL_SCENES.meanings])
            blanks.append(Blank("ignores", "From", "several", causes, other=True))
        if unit.rolls:
            every = {EVERY_ROLL: "all rolls"} | rolls
            blanks.append(Blank("on", "On", "several", every, other=True, unset="—"))
            blanks.append(Blank("except_on", "Except on", "several", rolls, other=True, unset="—"))
        spans = periods | ({ROLL: "next roll"} if unit.rolls else {})
        blanks += [
            Blank("per", "Limit per", options=periods, unset="no limit"),
            Blank("uses", "Uses", "count", usual="1", needs="per"),
            Blank("span", "Lasts", options=spans, unset="for good"),
            Blank("lasts", "How many", "count", usual="1", needs="span"),
        ]

        def make(
            amount: Fraction = Fraction(0),
            per: str = "",
            uses: int = 1,
            span: str = "",
            lasts: int = 1,
            **names: tuple[str, ...],
        ) -> dict[str, Any]:
            if names.get("except_on") and not names["on"]:
                names["on"] = (EVERY_ROLL,)
            return {
                "unit": unit.key,
                "amount": int(amount) if amount.denominator == 1 else amount,
                "uses": Periods(uses, per) if per else None,
                "lasts": Periods(lasts, span) if span else None,
                **names,
            }

        def parts(rule: Rule) -> dict[str, Any] | None:
            if rule.unit != unit.key:
                return None
            uses, per = rule.uses or (1, "")
            lasts, span = rule.lasts or (1, "")
            names = {"on": rule.on, "except_on": rule.except_on, "ignores": rule.ignores}
            return {
                "amount": rule.amount,
                "per": per,
                "uses": uses,
                "span": span,
                "lasts": lasts,
            } | names

        return Kind(unit.spellings[0], blanks, make, parts)


def _doing(doings: Sequence[str]) -> Kind:
    def parts(test: Condition) -> dict[str, str] | None:
        return {"word": test.word} if isinstance(test, InScene) and test.word in doings else None

    return Kind("they are in", [Blank("word", "Doing", options=named(doings))], InScene, parts)


def _foes_last(group: Condition) -> Condition | None:
    """In "against spirit or underwater", the scene would be taken for a second tag."""
    tests = parts_of(group, "or")
    tags = dict.fromkeys(tag for test in tests if isinstance(test, Against) for tag in test.tags)
    rest = [test for test in tests if not isinstance(test, Against)]
    rest.sort(key=lambda test: any(isinstance(each, Against) for each in test.tests()))
    return joined("or", [*rest, Against(tuple(tags)) if tags else None])


def _condition_of(rule: Rule) -> Condition | None:
    foes = Against(tuple(rule.against.split(", "))) if rule.against else None
    return joined("and", [foes, rule.condition])


def _sorted(names: Iterable[str]) -> dict[str, str]:
    """Of "Cycling" and "cycling", the name with a capital is the one to show."""
    spelled = {fold(name): name for name in sorted(names, reverse=True)}
    return named(spelled[key] for key in sorted(spelled))


def _words_in(line: str) -> str:
    return line.rpartition(ARROW)[0] or line


def _worded(words: str, rules: Sequence[str]) -> str:
    if not words:
        return "; ".join(rules)
    return "\n".join(f"{words}{ARROW}{rule}" for rule in rules) or words


def argument_book(table: Table[Any], sheets: Mapping[str, Sequence[Any]]) -> EffectBook:
    """For an action's effects, whose bearer is the first character that it names."""
    named_sheets = (sheet for held in sheets.values() for sheet in held)
    return EffectBook(table, next((s for s in named_sheets if isinstance(s, Character)), None))
