"""Spotting the parts of orders in a line: deeds, names, conditions and joints, among filler."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from dantian.errors import Invalid
from dantian.games.unending.combat.moment import ANAM, Facing
from dantian.games.unending.combat.orders import vocabulary as known
from dantian.games.unending.combat.orders.filler import BRACKETS, FILLER_WORDS
from dantian.games.unending.combat.orders.remarks import (
    REMARK,
    Remark,
    chatter_length,
    find_remark,
    headline_length,
    label_length,
)
from dantian.games.unending.combat.orders.topics import FightTopics
from dantian.games.unending.combat.orders.vocabulary import Joint, Mark
from dantian.games.unending.combat.tactic import Style
from dantian.names import slip_for
from dantian.reading.condition import Compare, Condition, joined
from dantian.reading.conditions import read_comparison, read_condition, read_tests
from dantian.reading.names import GRAMMAR, read_list
from dantian.reading.numbers import read_count, written
from dantian.reading.spans import FILLER, Reading
from dantian.reading.words import Phrases, Words, keys_of, phrases

_EXCEPT = phrases("except for? | but (not|never)")
_ARROW = phrases("with | -> | => | → | : | = | (gets|get|earns|means|meets|calls for|is met with)")
_UNSURE = phrases("second | third | last | (not|don't|never) (just|always|only|simply)")
"""Words that are left unread, though they may be part of a name or each be known."""
_IDLE = (Mark.IT, Mark.USE, Mark.WITH)
_POINTING = (":", "->", "=>", "→", "?", "=")
_SHORTEST_START, _REACH = 3, 8


class When(NamedTuple):
    """A condition, with the word that it began with."""

    condition: Condition
    opener: str

    @property
    def ends(self) -> bool:
        return self.opener in ("until", "till", "til")

    @property
    def lasts(self) -> bool:
        """It says for how long, and so "then" means when it no longer holds."""
        return self.ends or self.opener in ("while", "whilst", "long")

    @property
    def denies(self) -> bool:
        return self.ends or self.opener in ("unless", "except")


class Named(NamedTuple):
    name: str


class Pill(NamedTuple):
    """Any pill, or any that "heals" or "refills"."""

    kind: str


class Foe(NamedTuple):
    name: str


class Styled(NamedTuple):
    style: Style


class Count(NamedTuple):
    rounds: int


class Unpaid(NamedTuple):
    """As in "when we cannot afford Bolt". With no name, it is the move before."""

    name: str


Part = Joint | Mark | When | Named | Pill | Foe | Styled | Count | Unpaid | Remark


def read_parts(line: str, topics: FightTopics) -> Reading[list[Part]]:
    spotter = _Spotter(Words(line), topics)
    spotter.words.use(headline_length(spotter.words, topics.cast), REMARK)
    while not spotter.words.done:
        spotter.sentence()
    reading = spotter.words.reading(spotter.parts)
    # A fighter has few names, so a looser likeness will do: "Drat" for Dart.
    names = topics.cast.known
    slips = (s._replace(nearest=slip_for(s.text, names)) for s in reading.unread)
    return replace(reading, unread=tuple(slips))


def check_direction(
    condition: Condition, words: Words, start: int, held: int, *, awaited: bool
) -> None:
    """Anam falls in a fight, so one who waits for it to "reach 5" seldom means 5 or more."""
    said, unsigned = words.source(start, words.at), "sign" not in words.fields[start : words.at]
    stated = "=" in said or not {"exactly", "other", "equals"}.isdisjoint(keys_of(said))
    upward = "below" if keys_of(said)[0] in ("until", "till", "unless") else "at least"
    for test in condition.tests():
        if not isinstance(test, Compare) or test.stock != ANAM or not test.number:
            continue
        if test.share and test.number == 100:
            continue
        already = test.share or test.whose or test.number <= held
        rising = already and test.sign == upward and (test.reaching or (unsigned and awaited))
        if rising or (test.sign in ("exactly", "other than") and not stated):
            number = f"{written(test.number)}{'%' if test.share else ''}"
            raise Invalid(
                f'"{said}" does not say which way. Did you mean "anam falls to {number}"? '
                f'Otherwise write "anam is at least {number}".'
            )


class _Spotter:
    def __init__(self, words: Words, topics: FightTopics) -> None:
        self.words, self.topics, self.cast = words, topics, topics.cast
        self.parts: list[Part] = []
        self._number = 0
        """Of the last item of a list that is run into one line."""

    def sentence(self) -> None:
        """It is read as orders if it can be. Only if not is any of it taken for a remark."""
        words, start, count = self.words, self.words.at, len(self.parts)
        stock, first = self.topics.last, find_remark(words, self.cast, False, asides=False)
        for remarks in (False, True):
            whole = self._through(remarks=remarks)
            # "Bolt is our opener" is an order. "Bolt is flashy" only names it.
            says = any(isinstance(p, When | Mark) and p not in _IDLE for p in self.parts[count:])
            if whole and (remarks or says or not (first and first.about)):
                return
            words.back(start)
            del self.parts[count:]
            self.topics.last = stock
        if length := chatter_length(words, self.cast):
            words.use(length, REMARK)
            words.use(1 if words.key() == "?" else 0, FILLER)
        elif not self._labelled():
            self._through(remarks=True)

    def _labelled(self) -> bool:
        """As in "Panic button: yield at 3 boxes". With no condition, the label may be one."""
        words, start, count = self.words, self.words.at, len(self.parts)
        if length := label_length(words, self.cast):
            words.use(length, REMARK)
            whole = self._through(remarks=True)
            if whole and any(isinstance(part, When) for part in self.parts[count:]):
                return True
        words.back(start)
        del self.parts[count:]
        return False

    def _through(self, *, remarks: bool) -> bool:
        """Read to the end of the sentence, and say whether every word was read."""
        words, whole, count = self.words, True, len(self.parts)
        while not words.done and self.parts[count:][-1:] != [Joint.STOP]:
            remark = find_remark(words, self.cast, self._after_deed(), asides=remarks)
            if remark and (remarks or not (remark.doubtful and remark.about)):
                words.use(remark.length, REMARK)
                self.parts.append(remark)
            elif not self._spot():
                words.at, whole = words.at + 1, False
        return whole

    def _spot(self) -> bool:
        """Read whatever comes next. A long name goes first, as it can have "at" or "and" in it."""
        words = self.words
        if self._is_numbering():
            self._number = int(words.use(2, FILLER)[0])
            self.parts += [Joint.STOP] if self.parts[-1:] not in ([], [Joint.STOP]) else []
            return True
        if words.key() == "/" and self._is_labelled():
            self.parts.append(Joint.STOP)
            return bool(words.use(1, "joint"))
        if unicodedata.category(words.key()[0]) in ("So", "Mn", "Sk"):
            return bool(words.use(1, FILLER))  # An emoji.
        if words.length(self.cast.whole_names) > 1 and not self._is_answered():
            return self._longest()
        readers = (
            self._unpaid,
            self._when,
            self._bare_test,
            self._answered,
            self._count,
            self._instead,
        )
        if part := next(filter(None, map(words.attempt, readers)), None):
            self.parts.append(part)
            return True
        typed = words.source(words.at, words.at + 1)
        if typed.istitle() and self.parts[-1:] == [Mark.USE] and self._ends_a_strange_name():
            return False
        if self._is_name_not_verb():
            self.parts.append(Named(str(words.take(self.cast.short_names, "short name"))))
            return True
        # Another's technique, such as Heavy Strike, is not read as a word and a move.
        strange = words.length(self.cast.answerable) > max(words.length(self.cast.short_names), 1)
        return not strange and (self._longest() or self._abbreviation())

    def _ends_a_strange_name(self) -> bool:
        """As in "use Mighty Strike", by one whose move is Heron Strike."""
        words, cast = self.words, self.cast
        colour = words.key() in FILLER_WORDS and words.key() not in GRAMMAR
        ending = words.length(cast.short_names, 1) > words.length(cast.whole_names, 1)
        return colour and ending and not words.length(cast.short_names)

    def _is_name_not_verb(self) -> bool:
        """A word such as "strike" names a move, unless it is the verb of "strike with Dart"."""
        words, cast = self.words, self.cast
        keys = [words.key(ahead) for ahead in range(_REACH)]
        name, verb = cast.short_names.find(keys, 0), known.MARKS.find(keys, 0)
        if not name or not verb or verb[1] not in (Mark.USE, Mark.ANSWER):
            return False
        if self.parts[-1:] == [Mark.USE]:
            return True
        for at in range(name[0], _REACH):
            if known.JOINTS.find(keys, at) or keys[at] in ("", "if", "when", "against"):
                break
            if (other := cast.short_names.find(keys, at)) and cast.by_name[other[1]].verb == "use":
                return False
        return True

    def _is_numbering(self) -> bool:
        words = self.words
        if not re.fullmatch("[1-9]", words.key()) or words.key(1) not in (")", "."):
            return False
        number, keys = int(words.key()), [token.key for token in words.tokens[words.at :]]
        listed = self._number or (str(number + 1), words.key(1)) in pairwise(keys)
        starts = self.parts[-1:] in ([], [Joint.STOP])
        return bool(words.key(2) and (starts or (listed and number <= self._number + 2)))

    def _is_labelled(self) -> bool:
        """As in "Opener: Bolt / Default: Heron", where the stroke is no "or"."""
        return self.words.text.count(":") > 1 and " / " in self.words.text

    def _after_deed(self) -> bool:
        """Whether the last clause that has ended, or is going on, names something to do."""
        for part in reversed(self.parts[:-1] if self.parts[-1:] == [Joint.COMMA] else self.parts):
            if isinstance(part, Joint):
                break
            if isinstance(part, Named | Pill | Styled | Foe) or part is Mark.YIELD:
                return True
        return False

    def _longest(self) -> bool:
        """Of two readings that are as long, the one that is listed first."""
        words, cast = self.words, self.cast
        kinds: dict[str, Phrases[Any]] = {
            "name": cast.whole_names,
            "style": known.STYLES,
            "pill": known.PILLS,
            "joint": known.JOINTS,
            "deed": known.MARKS,
            "": _UNSURE,
            "short name": cast.short_names,
            "fighter": cast.people,
            FILLER: FILLER_WORDS,
            "bracket": BRACKETS,
        }
        field = max(kinds, key=lambda field: words.length(kinds[field]))
        if not field or not words.length(kinds[field]):
            return False
        start, meaning = words.at, words.take(kinds[field], field)
        own = () if self.parts[-1:] == [Mark.TARGET] else (cast.name,)
        if field == "fighter" and meaning not in (*own, *cast.foes):
            words.back(start)
            return meaning not in (cast.name, *cast.allies) and words.skip(FILLER_WORDS)
        if field == "fighter" and meaning == cast.name and words.key() == "'s":
            words.use(1, FILLER)
        if part := self._part(field, meaning):
            self.parts.append(part)
        return True

    def _part(self, field: str, meaning: object) -> Part | None:
        if meaning is Joint.OTHERWISE and self._after_deed() and self.words.key() in ("", *".,;!"):
            before = self.parts[::-1]
            clause = before[: next((n for n, p in enumerate(before) if isinstance(p, Joint)), None)]
            # In "Bolt above 10 anam, Wall otherwise", it belongs to the clause that it ends.
            if clause and not any(isinstance(part, When) for part in clause):
                return Mark.OTHERWISE
        if isinstance(meaning, Joint | Mark):
            return meaning
        if field == "style":
            return Styled("greedy" if meaning == "greedy" else "best")
        if field == "fighter":
            return None if meaning == self.cast.name else Foe(str(meaning))
        if field == "pill":
            # In "the Dew Pearl pill", the name has said which.
            named = self.parts[-1:] and isinstance(self.parts[-1], Named)
            return None if named else Pill(str(meaning))
        return Named(str(meaning)) if field.endswith("name") else None

    def _abbreviation(self) -> bool:
        """The start of a word of just one name, or its initials in capitals."""
        key, typed = self.words.key(), self.words.source(self.words.at, self.words.at + 1)
        if not key.isalpha() or key in GRAMMAR or key in _UNSURE or read_count(Words(key)):
            return False
        meant = [
            name
            for name in self.cast.by_name
            if (len(key) >= _SHORTEST_START and any(k.startswith(key) for k in keys_of(name)))
            or (typed.isupper() and key[1:] and key == "".join(k[0] for k in keys_of(name)))
        ]
        if len(meant) == 1:
            self.words.use(1, "short name")
            self.parts.append(Named(meant[0]))
        return len(meant) == 1

    def _own_name(self, words: Words) -> str | None:
        words.skip(FILLER_WORDS)
        return words.take(self.cast.short_names, "name")

    def _unpaid(self, words: Words) -> Unpaid | None:
        if not words.take(known.CANNOT_PAY, "condition"):
            return None
        paying = words.tokens[words.at - 1].key in ("afford", "for", "use", "cast", "manage")
        return Unpaid((words.attempt(self._own_name) if paying else None) or "")

    def _when(self, words: Words) -> When | None:
        start, rival = words.at, max(words.length(known.MARKS), words.length(known.JOINTS))
        purpose = words.key() == "for" and words.key(1) not in ("as", "so")
        if purpose:
            words.use(1, "condition")
        denied = words.take(_EXCEPT, "condition")
        keys = [words.key(ahead) for ahead in range(3)]
        condition = read_condition(words, self.topics)
        if condition is None and purpose:
            foes = words.attempt(lambda words: read_list(words, self.topics.foe) or None)
            condition = joined("or", map(Facing, foes)) if foes else self.topics.picks(words)
            condition = condition if condition and self.topics.foes_only(condition) else None
        elif condition is None and keys[0] == "on":
            condition = read_comparison(words, self.topics)
        # "Until he falls" and "as long as we have the anam" test nothing.
        if condition is None or words.at - start < rival:
            return None
        if denied:
            return When(condition.negated(), "except")
        opener = "long" if "long" in keys else "only" if "only" in keys[:2] else keys[0]
        awaited = opener in ("when", "once", "after", "until", "till", "as", "the")
        check_direction(condition, words, start, self.cast.anam, awaited=awaited)
        words.use(1 if words.key() == "?" else 0, FILLER)
        opener = "except" if opener in ("not", "save", "but") else opener
        return When(condition, "for" if purpose else opener)

    def _bare_test(self, words: Words) -> When | None:
        """A comparison with no "if", set off as in "Anam 12+: Bolt" or "Bolt (anam over 9)"."""
        start, before = words.at, words.tokens[words.at - 1].key if words.at else ""
        if (self.parts[-1:] not in ([], [Joint.STOP], [Joint.COMMA]) and before != "(") or not (
            condition := read_tests(words, self.topics)
        ):
            return None
        closes = before == ":" and self._after_deed() and words.key() in ("", *".;/|,")
        if not closes and words.key() not in ((")",) if before == "(" else _POINTING):
            return None
        check_direction(condition, words, start, self.cast.anam, awaited=True)
        words.use(0 if closes else 1, FILLER)
        return When(condition, "if")

    def _is_answered(self) -> bool:
        start = self.words.at
        found = self._answered(self.words)
        self.words.back(start)
        return found is not None

    def _answered(self, words: Words) -> When | None:
        """As in "meet his Iron Fist with", and "Iron Fist ->" if the fighter has no such move."""
        answers = words.take(known.ANSWERS, "condition")
        picks = self.topics.picks(words)
        if picks is None or not (answers or self.topics.foes_only(picks)):
            return None
        if words.key() == "?" or words.length(_ARROW):
            words.use(words.length(_ARROW) or 1, "condition")
            return When(picks, "against")
        return None

    def _count(self, words: Words) -> Count | None:
        if count := words.take(known.COUNTS, "count"):
            return Count(count)
        if words.key() == "x" and words.use(1, "count"):
            return Count(count) if (count := read_count(words, "count")) else None
        if words.key() in ("for", "exactly"):
            words.use(1, "count")
        count = 1 if words.key() == "a" and words.use(1, "count") else None
        if count:
            return Count(1) if words.take(known.TIMES, "count") else None
        if not (count := read_count(words, "count")):
            return None
        if words.take(known.TIMES, "count") or (words.key() == "x" and words.use(1, "count")):
            if words.key() == "of":
                words.use(1, FILLER)
            return Count(count)
        return Count(count) if words.length(self.cast.short_names) else None

    def _instead(self, words: Words) -> Mark | None:
        """The move that is replaced needs no order."""
        replaced = words.take(known.INSTEAD, FILLER) and self._own_name(words)
        return Mark.USE if replaced else None
