"""Putting the pieces of a sentence together into rules. What could mean two things is doubted."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise
from typing import Any

from dantian.engine.effects.conditions import Against
from dantian.engine.effects.lexicon import Noun, Part, Way, lexicon
from dantian.engine.effects.pieces import Piece, Worth
from dantian.engine.effects.rule import Rule
from dantian.engine.effects.units import EVERY_ROLL, IGNORE, Periods, Unit
from dantian.names import fold
from dantian.reading.condition import Condition, clauses, joined, parts_of
from dantian.reading.numbers import Number
from dantian.reading.scenes import InScene
from dantian.reading.words import Words

_AMOUNTS = (Part.AMOUNT, Part.WORTH, Part.DOUBLE)
_SCOPE = (Part.ROLL, Part.ANY_ROLL)
_NEVER_COUNTED = (Part.PREPOSITION, Part.SELF, Part.ALL, Part.ANY_ROLL, Part.WAY)


class Doubt(Exception):
    """A piece makes no sense where it stands."""

    def __init__(self, piece: Piece) -> None:
        self.piece = piece


@dataclass
class Draft:
    """A rule in the making."""

    worths: list[Worth] = field(default_factory=list)
    on: tuple[str, ...] = ()
    except_on: tuple[str, ...] = ()
    conditions: list[Condition] = field(default_factory=list)
    uses: Periods | None = None
    lasts: Periods | None = None

    def rules(self, kind: type[Rule]) -> Iterable[Rule]:
        parts = parts_of(joined("and", self.conditions))
        foes = next((part for part in parts if isinstance(part, Against)), None)
        for unit, amount, ignores in self.worths:
            on = self.on or ((EVERY_ROLL,) if self.except_on else ())
            yield kind(
                unit.key,
                int(amount) if amount.denominator == 1 else amount,
                () if on == (EVERY_ROLL,) and not unit.rolls else on,
                ", ".join(foes.tags) if foes else "",
                clauses(joined("and", (part for part in parts if part is not foes))),
                self.uses,
                self.lasts,
                self.except_on,
                ignores,
            )


class Clause:
    """The pieces that go with one amount."""

    def __init__(self, pieces: Sequence[Piece], words: Words, kind: type[Rule]) -> None:
        self.pieces, self._words, self._kind = list(pieces), words, kind
        self.anchor = next(iter(self.of(*_AMOUNTS)), None)
        first = self.pieces[0] if self.pieces else None
        self.joint = first.value if first and first.part is Part.JOINT else "but"

    def of(self, *parts: Part) -> list[Piece]:
        return [piece for piece in self.pieces if piece.part in parts]

    def leading(self) -> list[Piece]:
        """The conditions and limits that come before all else, and so govern what follows too."""
        body = min((piece.start for piece in self.of(*_AMOUNTS, Part.ROLL)), default=0)
        return [p for p in self.of(Part.CONDITION, Part.USES, Part.LASTS) if p.start < body]

    def adds(self) -> bool:
        """Whether it has a word such as "additional"."""
        return any(piece.value == Way(1) for piece in self.of(Part.WAY))

    def take_verb_of(self, before: Clause) -> None:
        """In "lose two dice and one talent", both are lost."""
        bare = self.anchor and self.anchor.part is Part.AMOUNT and not self.anchor.value.signed
        if bare and self.joint == "and" and before.anchor and not self.of(Part.WAY):
            self.pieces[1:1] = (p for p in before.of(Part.WAY) if p.start < before.anchor.start)

    def names_rolls_first(self) -> bool:
        rolls = self.of(Part.ROLL, Part.ALL)
        return bool(rolls and self.anchor and rolls[0].start < self.anchor.start)

    def check_order(self) -> None:
        """Small words are filler only where they cannot change the meaning."""
        for at, piece in enumerate(self.pieces):
            rest = self.pieces[at + 1 :]
            head = next((each for each in rest if each.part not in _NEVER_COUNTED), None)
            if piece.part is Part.WHEN:
                # "When you roll Stealth" names a roll. "When you have 2 dice" is a condition.
                about_a_roll = head and head.part in (Part.ROLL, Part.ONE_ROLL)
                contrast = at == 0 and piece.start > 0
                if not (about_a_roll or contrast or self._rolls_anything(rest)):
                    raise Doubt(piece)
            elif piece.part is Part.PREPOSITION:
                self._check_preposition(piece, self.pieces[at - 1] if at else None, rest)

    def _rolls_anything(self, rest: Sequence[Piece]) -> bool:
        parts = [each.part for each in rest if each.part not in (Part.SELF, Part.ALL)]
        return parts[:2] in ([Part.ANY_ROLL], [Part.ANY_ROLL, Part.JOINT]) or parts[:1] == [
            Part.WORTH
        ]

    def _check_preposition(self, piece: Piece, before: Piece | None, rest: Sequence[Piece]) -> None:
        word, after = self._words.tokens[piece.start].key, rest[0] if rest else None
        owns = any(each.part in (Part.ROLL, Part.NOUN) for each in rest[1:2])
        if after is None or after.part is Part.JOINT:
            if self._words.fields[piece.end : piece.end + 1] != ["effect"]:
                raise Doubt(piece)
        elif after.part is Part.AMOUNT and word not in ("with", "at"):
            # "Raised to 40" sets a number, and does not add one.
            raise Doubt(piece)
        elif after.part is Part.SELF and before and before.part in _SCOPE and not owns:
            # "Attacks on her" are someone else's rolls.
            raise Doubt(after)

    def scope(self, draft: Draft) -> None:
        """Fill in the rolls, the exceptions and the conditions."""
        excepting, last, others = None, None, False
        for piece in self.pieces:
            if piece.part is Part.EXCEPT:
                if excepting or (self.anchor and piece.start < self.anchor.start and not last):
                    raise Doubt(piece)
                excepting, found = piece, len(draft.except_on) + len(draft.conditions)
            elif piece is self.anchor and excepting:
                if found == len(draft.except_on) + len(draft.conditions):
                    raise Doubt(excepting)
                excepting = None
            elif piece.part is Part.OTHER:
                others = True
            elif piece.part is Part.ROLL and excepting:
                draft.except_on += () if others else piece.value
            elif piece.part is Part.ROLL:
                self._add_rolls(draft, piece, last)
                last = piece
            elif piece.part is Part.CONDITION:
                draft.conditions.append(piece.value.negated() if excepting else piece.value)
            elif piece.part in (Part.USES, Part.LASTS):
                name = "uses" if piece.part is Part.USES else "lasts"
                if excepting or getattr(draft, name):
                    raise Doubt(piece)
                setattr(draft, name, piece.value)
        if excepting and not others:
            added = len(draft.except_on) + len(draft.conditions) - found
            both = draft.except_on and any(
                p.start > excepting.start for p in self.of(Part.CONDITION)
            )
            if not added or both:
                raise Doubt(excepting)

    def _add_rolls(self, draft: Draft, piece: Piece, last: Piece | None) -> None:
        between = [p for p in self.pieces if last and last.end <= p.start < piece.start]
        joints = {p.value for p in between if p.part is Part.JOINT}
        apart = any(p.part in (Part.WHEN, Part.CONDITION, *_AMOUNTS) for p in between)
        if last is None or (joints and "but" not in joints and not apart):
            draft.on += piece.value
            return
        # Two rolls that must both hold, as in "attacks with Fire": one has to be a doing.
        for doing, other in ((draft.on, piece.value), (piece.value, draft.on)):
            if len(doing) == 1 and fold(doing[0]) in self._kind.doings:
                draft.on = other
                if doing != other:
                    draft.conditions.append(InScene(fold(doing[0]), "in"))
                return
        raise Doubt(piece)

    def nouns(self) -> list[Noun]:
        """What its amount is of. An attribute is a roll beside "dice", and else is what rises."""
        nouns = [piece.value for piece in self.of(Part.NOUN)]
        if nouns or self.of(Part.ANY_ROLL, Part.WORTH):
            if len({noun.unit for noun in nouns}) > 1 and any(n.unit.rolls for n in nouns):
                raise Doubt(self.of(Part.NOUN)[-1])
            return list({noun.unit: noun for noun in nouns}.values())
        for piece in self.of(Part.ROLL):
            found = [Words(name).peek(lexicon(self._kind)) for name in piece.value]
            named = [each[1] for each in found if each and each[0] is Part.NOUN]
            on = piece.start and self._words.tokens[piece.start - 1].key in ("on", "for")
            if len(named) == len(found) and not on and not any(" " in n for n in piece.value):
                self.pieces.remove(piece)
                nouns += named
        return nouns

    def signed(self, number: Number, unit: Unit, *, stepping: bool = False) -> Fraction:
        ways: list[tuple[Piece, Way]] = [(piece, piece.value) for piece in self.of(Part.WAY)]
        signs = [(p, -w.sign if w.as_boon and unit.harms else w.sign, w) for p, w in ways]
        firm = [(piece, sign) for piece, sign, way in signs if way.firm]
        lower = [piece for piece, sign in firm if sign < 0]
        if lower[1:] or len({sign for _, sign in firm}) > 1:
            raise Doubt(firm[-1][0])
        if number.signed:
            if firm and firm[0][1] * number.value < 0:
                raise Doubt(firm[0][0])
            return number.value
        meant = {sign for _, sign in firm} or {sign for _, sign, _ in signs}
        if len(meant) != 1 and not stepping:
            assert self.anchor
            raise Doubt(self.anchor)
        return number.value * (meant.pop() if meant else 1)


def assembled(
    pieces: Sequence[Piece], words: Words, kind: type[Rule], before: Sequence[Draft]
) -> tuple[list[Draft], bool]:
    """The rules of a sentence, and whether they replace those of the sentence `before` it."""
    found = [Clause(each, words, kind) for each in _split(pieces, words)]
    if found[0].anchor is None:
        return _amended(found[0], before), True
    for one, other in pairwise(found):
        other.take_verb_of(one)
    drafts: list[Draft] = []
    for clause in found:
        adds = clause.adds() and not clause.of(*_SCOPE, Part.ALL)
        refers = adds or clause.of(Part.THIS, Part.STEP, Part.DOUBLE)
        last = drafts[-1] if drafts else before[-1] if before and refers else None
        drafts.append(_draft(clause, last, kind))
    if before and before[-1].on and not drafts[0].on and drafts[0].worths[0].unit.rolls:
        # In "+1 on Cycling. +2 in rain.", the second may be on Cycling or on everything.
        raise Doubt(found[0].anchor)
    _share(found, drafts)
    return drafts, False


def _split(pieces: Sequence[Piece], words: Words) -> list[Sequence[Piece]]:
    anchors = [at for at, piece in enumerate(pieces) if piece.part in _AMOUNTS]
    cuts = [0]
    for one, other in pairwise(anchors):
        ranks = {at: rank for at in range(one + 1, other) if (rank := _rank(pieces, at, words))}
        if not ranks:
            raise Doubt(pieces[other])
        best = [at for at, rank in ranks.items() if rank == max(ranks.values())]
        rolls_first = any(piece.part is Part.ROLL for piece in pieces[cuts[-1] : one])
        if any(p.part is Part.CONDITION for p in pieces[best[0] : best[-1]]):
            if ranks[best[0]] == 1:
                raise Doubt(pieces[best[-1]])
            rolls_first = False
        cuts.append(best[0] if rolls_first else best[-1])
    return [pieces[start:end] for start, end in pairwise([*cuts, len(pieces)])]


def _rank(pieces: Sequence[Piece], at: int, words: Words) -> int:
    """How surely a piece parts two rules."""
    piece = pieces[at]
    if piece.part is Part.WHEN:
        after_comma = pieces[at - 1].part is Part.JOINT
        return 3 if after_comma and words.tokens[piece.start].key in ("while", "whilst") else 0
    if piece.part is Part.JOINT:
        return {",": 1, "and": 2, "or": 2, "but": 3}[piece.value]
    return 0


def _amended(clause: Clause, before: Sequence[Draft]) -> list[Draft]:
    """The rules before, under a sentence such as "This does not apply in fog"."""
    clause.check_order()
    if len(before) != 1 and not (before and clause.of(Part.USES, Part.LASTS, Part.CONDITION)):
        raise Doubt(clause.pieces[0])
    drafts = []
    for old in before:
        clause.scope(new := Draft())
        if new.on and {*map(fold, new.on)} != {*map(fold, old.on)} and old.on:
            raise Doubt(clause.of(Part.ROLL)[0])
        if (new.uses and old.uses) or (new.lasts and old.lasts) or clause.of(Part.WAY, Part.STEP):
            raise Doubt(clause.pieces[-1])
        drafts.append(
            Draft(
                old.worths,
                old.on or new.on,
                old.except_on + new.except_on,
                old.conditions + new.conditions,
                old.uses or new.uses,
                old.lasts or new.lasts,
            )
        )
    return drafts


def _draft(clause: Clause, last: Draft | None, kind: type[Rule]) -> Draft:
    anchor = clause.anchor
    assert anchor
    clause.check_order()
    nouns = clause.nouns()
    clause.scope(draft := Draft())
    if (one := clause.of(Part.ONE_ROLL)) and not (draft.uses or (last and last.uses)):
        raise Doubt(one[0])
    generic = [piece for piece in clause.of(Part.ANY_ROLL) if piece.value]
    if not draft.on:
        draft.on = tuple({piece.value: None for piece in generic})
    elif generic and anchor.part is Part.AMOUNT and not any(n.unit.harms for n in nouns):
        # A bonus on "Water techniques" is not also on the cycling of water.
        tests = (test for each in draft.conditions for test in each.tests())
        named = {*map(fold, draft.on), *(t.word for t in tests if isinstance(t, InScene))}
        if named.isdisjoint(kind.doings):
            draft.conditions.append(InScene(generic[0].value, "in"))
    if others := clause.of(Part.OTHER):
        if not (last and last.on) or clause.of(Part.EXCEPT):
            if not clause.of(Part.EXCEPT):
                raise Doubt(others[0])
        else:
            draft.except_on += last.on
    elif not draft.on and clause.of(Part.ALL) and not one:
        draft.on = (EVERY_ROLL,)
    if anchor.part is Part.WORTH:
        if extra := [*clause.of(Part.NOUN, Part.STEP), *_firm(clause)]:
            raise Doubt(extra[0])
        if anchor.value.unit is IGNORE and not anchor.value.ignores:
            raise Doubt(anchor)
        draft.worths = [anchor.value]
    elif last and not clause.of(Part.OTHER) and _narrows(clause, draft, last, nouns):
        return _stepped(clause, draft, last)
    elif anchor.part is Part.DOUBLE or clause.of(Part.STEP) or (last and clause.joint == "or"):
        raise Doubt(anchor)
    else:
        draft.worths = [_worth(clause, noun, kind) for noun in nouns or _usual(clause, last, kind)]
    return draft


def _firm(clause: Clause) -> list[Piece]:
    return [piece for piece in clause.of(Part.WAY) if piece.value.firm]


def _usual(clause: Clause, last: Draft | None, kind: type[Rule]) -> list[Noun]:
    """What a bare number is of: the same as before it, or else the game's first unit."""
    assert clause.anchor
    if last and last.worths[0].unit.signed and last.worths[0].unit.rolls:
        return [Noun(last.worths[0].unit)]
    sure = (
        clause.anchor.value.signed
        or clause.of(*_SCOPE)
        or any(w.value.as_boon for w in _firm(clause))
    )
    if not (kind.units and sure):
        raise Doubt(clause.anchor)
    return [Noun(kind.units[0])]


def _worth(clause: Clause, noun: Noun, kind: type[Rule]) -> Worth:
    assert clause.anchor
    number: Number = clause.anchor.value
    unit = noun.unit
    if number.percent:
        wanted = {spelling.replace("N", "N%") for spelling in unit.spellings}
        shares = (each for each in kind.units if wanted.intersection(each.spellings))
        if (share := next(shares, None)) is None:
            raise Doubt(clause.anchor)
        unit = share
    if not unit.signed:
        if number.signed or _firm(clause):
            raise Doubt(clause.anchor)
        return Worth(unit, number.value)
    if noun.sign < 0 and any(piece.value.as_boon for piece in clause.of(Part.WAY)):
        raise Doubt(clause.anchor)
    return Worth(unit, noun.sign * clause.signed(number, unit))


def _narrows(clause: Clause, draft: Draft, last: Draft, nouns: Sequence[Noun]) -> bool:
    """Whether it gives the rule before another amount under a condition of its own."""
    same_unit = {noun.unit for noun in nouns} <= {last.worths[0].unit}
    same_rolls = draft.on in ((), last.on)
    return bool(same_unit and draft.conditions and same_rolls and last.worths[0].unit.signed)


def _stepped(clause: Clause, draft: Draft, last: Draft) -> Draft:
    anchor, (unit, was, _) = clause.anchor, last.worths[0]
    assert anchor
    adds = clause.adds() and not clause.of(Part.STEP)
    if last.worths[1:] or (anchor.part is Part.AMOUNT and anchor.value.percent):
        raise Doubt(anchor)
    draft = replace(draft, on=last.on, except_on=last.except_on + draft.except_on)
    if anchor.part is Part.DOUBLE:
        amount = was
    elif clause.of(Part.STEP) or (not last.conditions and not adds):
        if clause.joint == "and" and not clause.of(Part.STEP):
            raise Doubt(anchor)
        now = clause.signed(anchor.value, unit, stepping=True)
        if not anchor.value.signed and not _firm(clause) and was < 0:
            now = -abs(now)
        if now * was < 0 and not clause.of(Part.STEP):
            raise Doubt(anchor)
        amount = now - was
    elif adds or clause.joint != "or":
        worth = Worth(unit, clause.signed(anchor.value, unit))
        if adds and last.conditions and clause.joint != "but":
            raise Doubt(anchor)
        return replace(draft, worths=[worth])
    else:
        raise Doubt(anchor)
    limits: dict[str, Any] = {"uses": draft.uses or last.uses, "lasts": draft.lasts or last.lasts}
    conditions = last.conditions + draft.conditions
    return replace(draft, worths=[Worth(unit, amount)], conditions=conditions, **limits)


def _share(found: Sequence[Clause], drafts: Sequence[Draft]) -> None:
    """Spread what one clause says for all, as "At night," does."""
    for at in range(1, len(drafts)):
        clause, draft, first, previous = found[at], drafts[at], drafts[0], drafts[at - 1]
        own = clause.of(Part.CONDITION)
        for piece in found[0].leading():
            if piece.part is not Part.CONDITION:
                draft.uses, draft.lasts = draft.uses or first.uses, draft.lasts or first.lasts
            elif not own:
                draft.conditions.insert(0, piece.value)
            elif (
                piece.value not in draft.conditions
                and not clause.leading()
                and clause.joint != "but"
            ):
                raise Doubt(own[0])
        bare = not previous.on and not previous.conditions and previous.worths[0].unit.rolls
        if clause.joint != "but" and bare and draft.worths[0].unit.rolls:
            # "+2 dice and +1 talent on Stealth at night"
            previous.on, previous.except_on = draft.on, draft.except_on
            previous.conditions = list(draft.conditions)
            previous.uses, previous.lasts = (
                previous.uses or draft.uses,
                previous.lasts or draft.lasts,
            )
        elif not draft.on and not own and previous.on and draft.worths[0].unit.rolls:
            # "Stealth gains 2 dice and +1 talent"
            if not found[at - 1].names_rolls_first():
                assert clause.anchor
                raise Doubt(clause.anchor)
            draft.on, draft.except_on = previous.on, previous.except_on
        elif clause.joint != "but" and not clause.of(Part.STEP, Part.DOUBLE):
            # In "+2 on Stealth and +1 on Perception at night", night may be for one or both.
            trailing = [
                p
                for p in clause.of(Part.CONDITION, Part.USES, Part.LASTS)
                if p not in clause.leading()
            ]
            unlimited = not found[at - 1].of(Part.CONDITION, Part.USES, Part.LASTS)
            if trailing and unlimited and draft.on != previous.on:
                raise Doubt(trailing[0])
