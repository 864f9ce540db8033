"""Reading a condition. A phrase means the same wherever it is written."""

from __future__ import annotations

from fractions import Fraction
from typing import Final, Literal, NamedTuple

from msgspec import Struct

from dantian.reading.condition import OPPOSITE, Compare, Condition, Sign, joined
from dantian.reading.numbers import Number, read_number
from dantian.reading.spans import FILLER
from dantian.reading.words import Phrases, Words, phrases

_DEEPEST = 20

_OPENERS: Final = Phrases(
    {
        """(only|but only)? (if|when|whenever|while|whilst|once|after|provided that?|where|for? (as
        |so) long as|as soon as|the moment|(any|every|each) time|anytime|on condition that|should
        |whether|in case that?|in the event that?|the (instant|minute)|(if|as) and when
        |if and only if|upon)""": False,
        "unless | until | till | til | (except | save | but? not) (if|when|while)": True,
    }
)
"""Each with whether it denies what follows."""
OWN: Final = phrases("i|we|you|she|he|they|my|our|your|her|his|their|own")
"""Pronouns, for where they can only mean whoever the condition is about."""
_NOT = phrases("not|isn't|aren't|doesn't|don't|hasn't|haven't|no longer|never")
_AND, _OR = phrases(",? (and|&|but)"), phrases(",? or")
_OPEN, _CLOSE = Phrases(names={"(": True}), Phrases(names={")": True})

_Way = Sign | Literal["at", "is", "reaching"]
_SIGNS: Final = Phrases[_Way](
    {
        """at least | >= | => | ≥ | no (less|fewer|lower) than | a? minimum of? | at or (above|over)
        | (greater|more|higher) than or equal to | (rises|climbs|grows|is back|gets up) to""": (
            "at least"
        ),
        """at most | <= | =< | ≤ | no (more|higher) than | at or (below|under) | up to | only | just
        | (less|fewer|lower) than or equal to | down (to|at) | (falls|fall|drops|drop|dips|dip|sinks
        |fallen|dropped|reduced|sink|sunk|dipped|dwindles|dwindle|dwindled|drained|drains|runs|slips
        |falling|dropping) down? to | as (low|little) as""": "at most",
        """above | over | (more|greater|higher) than | > | superior to | exceeds | past
        | north of""": "above",
        "below | under | beneath | (less|fewer|lower) than | < | inferior to | south of": "below",
        "exactly | = | == | equals | equal to": "exactly",
        "other than | != | ≠": "other than",
        "reach | reaches | reached | reaching | hit | hits | (get|gets) to": "reaching",
    }
)
_LATE_SIGNS: Final = Phrases[_Way](
    {
        "(or|and) (more|higher|above|over|greater|better|up) | +": "at least",
        "(or|and) (less|fewer|lower|below|under)": "at most",
    }
)
_WEAK_SIGNS: Final = Phrases[_Way]({"at | on": "at", "is | are": "is"})
"""They give way to any other sign: "is at least"."""
_SO_MANY: Final = Phrases[tuple[Sign, Number]](
    {
        "no | empty | dry | (run|runs|ran)? out of? | (run|runs) dry": (
            "at most",
            Number(Fraction(0)),
        ),
        "any | (a|an|the)? first | a | an | even one": ("at least", Number(Fraction(1))),
        "(a|the)? (second|2 nd)": ("at least", Number(Fraction(2))),
        "the? (third|3 rd)": ("at least", Number(Fraction(3))),
        "completely? full | max | maximum": ("at least", Number(Fraction(100), percent=True)),
    }
)
_FILLER = phrases(
    """has|have|had|having|'s|'re|'ve|'m|am|do|does|been|got|get|gets|with|of|the|still|already|ever
    |current|currently|total|stands|stays|stay|remains|sits|sitting|goes|go|holds|hold|holding|there
    |points|point|level|in total|it (remains|is|'s)|actually|even|somehow|(end|ends) up|be|find
    (ourselves|herself|himself)|gone|getting|running|bears|bear|carries|carry|remain"""
)
_OF_DRAINING = phrases(
    """falls|fall|drops|drop|dips|dip|sinks|fallen|dropped|sink|sunk|dipped|dwindles|dwindled|slips
    |falling|dropping|full|reserves|reserve|pool|capacity
    |(in the tank|in reserve)|of? (her|his|their|our|your|my|its|the)? (max|maximum|threshold)"""
)
_BETWEEN, _THROUGH = phrases("between"), phrases("- | to | through")
_LEFT = phrases("left|remaining|(remain|remains|left) to (us|her|him|them)|remain")
_OF_FILLING = phrases(
    "take|takes|taken|took|taking|fill|fills|filled|marked|ticked|checked|suffer|suffers|suffered"
    "|lose|loses|lost|losing|receive|receives|received|sustain|sustains|sustained|accumulate"
    "|accumulated|eat|eats|eaten|(rack|racks|racked|pick|picks|picked) up|crossed off"
)


class Stock(NamedTuple):
    """A number that a condition can test."""

    name: str
    drains: bool = False
    """It is spent, as anam is, and not filled, as boxes are. "At 5" then means 5 or less."""


class Topics:
    """What a condition can speak of. Each method reads one thing at the cursor, or gives None."""

    in_time = True
    """Whether "until" and "after" can be told by what holds now. They cannot for "until dawn"."""

    def stock(self, words: Words) -> Stock | None:
        return None

    def whose(self, words: Words) -> str | None:
        """Whose stock it is, where "" is whoever the condition is about."""
        return "" if words.take(OWN, "whose") else None

    def test(self, words: Words) -> Condition | None:
        """A test that compares no number, such as "at night". It is tried last."""
        return None


def read_condition(words: Words, topics: Topics) -> Condition | None:
    """The clauses that come next, which must all hold: "at night, unless anam is below 5".

    Without a word such as "if" before it, only a test that `stands_alone`, or a comparison that
    begins with its sign, is a condition.
    """
    found = []
    while clause := words.attempt(lambda words: _clause(words, topics)):
        found.append(clause)
    return joined("and", found)


def _clause(words: Words, topics: Topics) -> Condition | None:
    untimely = not topics.in_time and words.key() in ("until", "till", "after")
    if not untimely and (denies := words.take(_OPENERS, "condition")) is not None:
        tests = read_tests(words, topics)
        return tests.negated() if tests and denies else tests
    signed = words.key() in ("at", "with", "above", "below", "under", "over")
    tests = read_tests(words, topics)
    return tests if tests and (tests.stands_alone or signed) else None


def read_tests(words: Words, topics: Topics, depth: int = 0) -> Condition | None:
    """Tests joined by "and" and "or", with no opening word. "And" binds more tightly."""
    choices: list[list[Condition]] = [[]]
    end, unjoined = words.at, False
    while test := words.attempt(lambda words: _test(words, topics, depth)):
        # Only tests of one kind run on with no joint, as "at night in fog" does.
        if unjoined and not (test.stands_alone and type(test) is type(choices[-1][-1])):
            break
        choices[-1].append(test)
        end, unjoined = words.at, False
        if words.take(_OR, "joint"):
            choices.append([])
        else:
            unjoined = not words.take(_AND, "joint")
    words.back(end)
    return joined("or", (joined("and", tests) for tests in choices))


def read_comparison(words: Words, topics: Topics) -> Condition | None:
    """The one comparison that comes next. A range is two, joined."""
    return words.attempt(_Comparison(topics).read)


def _test(words: Words, topics: Topics, depth: int) -> Condition | None:
    if depth > _DEEPEST:
        return None
    if found := read_comparison(words, topics):
        return found
    if own := words.attempt(topics.test):
        return own
    if words.take(_NOT, "negation"):
        denied = _test(words, topics, depth + 1)
        return denied and denied.negated()
    if words.take(_OPEN, "joint"):
        inner = read_tests(words, topics, depth + 1)
        return inner if words.take(_CLOSE, "joint") else None
    return None


class _Comparison(Struct):
    """The parts of a comparison, which people put in any order. Each may come only once."""

    topics: Topics
    whose: str | None = None
    stock: Stock | None = None
    number: Number | None = None
    sign: _Way | None = None
    weak: _Way | None = None
    """The sign that is meant if no other is given."""
    upper: Number | None = None
    """The other end of a range, as in "between 5 and 10"."""
    between: bool = False
    denied: bool = False
    drains: bool | None = None
    """What words such as "left" and "filled" have taken the stock to be."""

    def read(self, words: Words) -> Condition | None:
        end = words.at
        if (
            end
            and words.tokens[end - 1].key in ("until", "till", "til")
            and words.key()[:1].isdigit()
        ):
            self.weak = "at"  # "Until 5 anam" is "until at 5 anam".
        while True:
            if self._part(words):
                end = words.at
            elif not words.take(_FILLER, FILLER):
                break
        words.back(end)
        if self.stock is None or self.number is None:
            return None
        if self.drains not in (None, self.stock.drains):
            return None
        if self.upper or self.between:
            return self._range(self.stock, self.number)
        sign = self._sign(self.stock, self.number)
        return Compare(
            self.stock.name,
            OPPOSITE[sign] if self.denied else sign,
            self.number.value,
            self.number.percent,
            self.whose or "",
            reaching=self.sign == "reaching",
        )

    def _range(self, stock: Stock, lower: Number) -> Condition | None:
        if self.upper is None or self.sign or self.denied or lower.percent != self.upper.percent:
            return None
        low, high = sorted((lower.value, self.upper.value))
        ends: tuple[tuple[Sign, Fraction], ...] = ("at least", low), ("at most", high)
        tests = (Compare(stock.name, sign, n, lower.percent, self.whose or "") for sign, n in ends)
        return joined("and", tests)

    def _upper(self, words: Words) -> Number | None:
        joint = words.take(_AND if self.between else _THROUGH, "sign")
        return read_number(words) if joint else None

    def _part(self, words: Words) -> bool:
        if self.stock is None and (stock := words.attempt(self.topics.stock)):
            self.stock = stock
            return True
        if self.number is not None:
            open_to_sign = self.sign in (None, "reaching", "at most")
            if open_to_sign and (late := words.take(_LATE_SIGNS, "sign")):
                self.sign = late
                return True
            if self._kind(words, late=self.stock is not None):
                return True
            return self.stock is None and self._whose(words)
        if self.sign is None and (sign := words.take(_SIGNS, "sign")):
            self.sign = sign
        elif number := read_number(words):
            self.number, self.upper = number, words.attempt(self._upper)
        elif words.take(_BETWEEN, "sign"):
            self.between = True
        elif so_many := words.take(_SO_MANY, "number"):
            self.weak, self.number = so_many
        elif weak := words.take(_WEAK_SIGNS, "sign"):
            self.weak = weak
        elif not self.denied and words.take(_NOT, "negation"):
            self.denied = True
        else:
            return self._kind(words, late=False) or self._whose(words)
        return True

    def _whose(self, words: Words) -> bool:
        if (whose := words.attempt(self.topics.whose)) is None:
            return False
        # In "Hou loses his anam", the name settles whom the pronoun means.
        self.whose = whose if self.whose is None else self.whose
        return True

    def _kind(self, words: Words, *, late: bool) -> bool:
        if late and words.key() in ("take", "takes", "fall", "drop", "suffer", "suffers"):
            # After the whole comparison, this is what to do about it.
            return False
        if late and words.key() in ("is", "are") and words.length(_OF_FILLING, 1):
            words.use(1, FILLER)
        if words.take(_LEFT, FILLER):
            self.weak = "at"
        elif not words.take(_OF_DRAINING, FILLER):
            filling = bool(self.drains is not True and words.take(_OF_FILLING, FILLER))
            self.drains = False if filling else self.drains
            return filling
        self.drains = True
        return True

    def _sign(self, stock: Stock, number: Number) -> Sign:
        way = self.sign or self.weak
        if way == "is":
            return "exactly"
        if way == "at":
            return "at most" if stock.drains or not number.value else "at least"
        if way is None or way == "reaching":
            # "40 anam" is met by 41, but "0 anam" is not met by 1.
            return "at least" if number.value else "at most"
        return way
