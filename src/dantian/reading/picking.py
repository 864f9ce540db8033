"""Whatever can be typed can be picked: a language described as pick-lists.

Picks are written out as text, and that text is read like any other. So there is one way in.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, Final, Literal, NamedTuple, get_args

from msgspec import Struct, field

from dantian.errors import Invalid, Refused
from dantian.numbers import parse_number
from dantian.reading.condition import Compare, Condition, Joined, Not, Sign, joined
from dantian.reading.numbers import written
from dantian.reading.spans import Span, Unread, mended

_MOST_GROUPS: Final = 32

Values = dict[str, list[str]]
"""What stands in each blank."""


class Unfinished(Invalid):
    """A blank that is needed has not been filled yet."""


class Blank(Struct, frozen=True):
    key: str
    label: str
    takes: Literal["one", "several", "number", "count"] = "one"
    options: Mapping[str, str] = {}
    """Each value, with what it is called."""
    other: bool = False
    """A word that is not among the options will do too."""
    usual: str = ""
    unset: str | None = None
    """What it means to leave it empty, if that is allowed."""
    needs: str = ""
    """It is asked only once this other blank is filled."""

    def texts(self, values: Values) -> list[str]:
        given = [text for text in values.get(self.key, [self.usual]) if text]
        if self.options and not self.other:
            given = [text for text in given if text in self.options]
        return given if self.takes == "several" else given[:1]

    def value(self, values: Values) -> Any:
        if not (texts := self.texts(values)) and self.unset is None:
            raise Unfinished(f"Fill in “{self.label}”.")
        if self.takes == "several":
            return tuple(dict.fromkeys(texts))
        if self.takes == "one":
            return "".join(texts)
        number = parse_number(texts[0]) if texts else None
        if self.takes == "count" and number is not None:
            if number.denominator != 1 or number < 1:
                raise Invalid(f"“{self.label}” is a whole number, from 1.")
            return int(number)
        return number


def named(names: Iterable[str]) -> dict[str, str]:
    """Options that are called what they are."""
    return {name: name for name in names}


class Pick(Struct):
    """One kind of thing, by its label, with its blanks filled."""

    kind: str = ""
    values: Values = {}
    denied: bool = False


class Clause(Struct):
    """A deed, and when it holds: in every group, at least one test must be met."""

    deed: Pick = field(default_factory=Pick)
    groups: list[list[Pick]] = field(default_factory=list)


class Picks(Struct):
    """A passage as pick-lists show it."""

    about: Values = {}
    clauses: list[Clause] = []


class Kind(Struct, frozen=True):
    """One kind of deed or test."""

    label: str
    blanks: Sequence[Blank]
    make: Callable[..., Any]
    """It takes each blank's value by its key."""
    parts: Callable[[Any], Mapping[str, Any] | None]
    """The values that would make a thing, or None if it is of another kind."""

    def asked(self, values: Values) -> list[Blank]:
        filled = {blank.key for blank in self.blanks if blank.texts(values)}
        return [blank for blank in self.blanks if not blank.needs or blank.needs in filled]


def plain_kind(label: str, made: type, *blanks: Blank, **fixed: Any) -> Kind:
    """A kind whose blanks are the attributes of a class."""

    def parts(thing: Any) -> dict[str, Any] | None:
        if type(thing) is not made or any(getattr(thing, k) != v for k, v in fixed.items()):
            return None
        return {blank.key: getattr(thing, blank.key) for blank in blanks}

    return Kind(label, blanks, lambda **values: made(**fixed, **values), parts)


def comparison(label: str, *what: Blank, shares: bool = False, **fixed: Any) -> Kind:
    """A test of a number. The blanks are those for its `stock`, and perhaps for `whose` it is."""
    blanks = [*what, Blank("sign", "Is", options=named(get_args(Sign)))]
    blanks.append(Blank("number", "Number", "number"))
    if shares:
        blanks.append(Blank("share", "Of", options={"%": "% of its maximum"}, unset="points"))
    kind = plain_kind(label, Compare, *blanks, **fixed)

    def make(share: str = "", **values: Any) -> Any:
        return kind.make(share=bool(share), **values)

    def parts(test: Any) -> Mapping[str, Any] | None:
        found = kind.parts(test)
        return found and {**found, "share": "%" if test.share else ""}

    return Kind(label, blanks, make, parts)


class Menu(Struct, frozen=True):
    """All that can be picked."""

    deeds: Sequence[Kind]
    """Empty for a language of conditions alone."""
    tests: Sequence[Kind]
    about: Sequence[Blank] = ()
    """What holds for the whole passage, such as whose it is."""

    def clause(self, deed: object, condition: Condition | None) -> Clause:
        groups = [[self._test(test) for test in group] for group in _groups(condition)]
        return Clause(_picked(self.deeds, deed) if self.deeds else Pick(), groups)

    def _test(self, test: Condition) -> Pick:
        pick = _picked(self.tests, test.part if isinstance(test, Not) else test)
        pick.denied = isinstance(test, Not)
        return pick

    def made(self, clause: Clause) -> tuple[Any, Condition | None]:
        """A clause's deed and its condition."""

        def test(pick: Pick) -> Condition:
            made: Condition = _made(self.tests, pick, "the condition")
            return made.negated() if pick.denied else made

        deed = _made(self.deeds, clause.deed, "what it does") if self.deeds else None
        return deed, joined("and", (joined("or", map(test, group)) for group in clause.groups))


def kind_of(kinds: Sequence[Kind], pick: Pick) -> Kind | None:
    """Where there is only one kind, there is no need to choose it."""
    return next((kind for kind in kinds if kind.label == pick.kind or len(kinds) == 1), None)


def _made(kinds: Sequence[Kind], pick: Pick, what: str) -> Any:
    if (kind := kind_of(kinds, pick)) is None:
        raise Unfinished(f"Choose {what}.")
    return kind.make(**{blank.key: blank.value(pick.values) for blank in kind.asked(pick.values)})


def _picked(kinds: Sequence[Kind], thing: object) -> Pick:
    for kind in kinds:
        if (parts := kind.parts(thing)) is not None:
            return Pick(kind.label, {key: _texts(held) for key, held in parts.items()})
    return Pick()


def _texts(value: object) -> list[str]:
    if isinstance(value, tuple):
        return list(value)
    if isinstance(value, int | Fraction):
        return [written(value)]
    return [str(value or "")]


def _groups(condition: Condition | None) -> list[list[Condition]]:
    """The same condition as an "and" of "or"s, with "not" only on single tests."""
    if isinstance(condition, Not) and isinstance(inner := condition.part, Joined):
        opposite: Literal["and", "or"] = "or" if inner.joint == "and" else "and"
        return _groups(joined(opposite, (part.negated() for part in inner.parts)))
    if not isinstance(condition, Joined):
        return [[condition]] if condition else []
    parts = [_groups(part) for part in condition.parts]
    if condition.joint == "and":
        return [group for part in parts for group in part]
    groups: list[list[Condition]] = [[]]
    for part in parts:
        if len(groups) * len(part) > _MOST_GROUPS:
            raise Invalid("That has too many conditions to be shown as lists.")
        groups = [[*dict.fromkeys([*old, *new])] for old, new in product(groups, part)]
    return groups


class Offer(NamedTuple):
    """A way to mend a passage."""

    label: str
    text: str


class Readback(Struct, frozen=True):
    """What a passage comes to, printed from its value."""

    rules: Sequence[str] = ()
    fault: str = ""
    remark: str = ""
    words: str = ""
    """The text to which `unread` points."""
    unread: Sequence[Span] = ()
    offers: Sequence[Offer] = ()


class Phrasebook:
    """A language, as it can be used in one place of one campaign."""

    noun = ""
    """What one clause is called, with its article."""
    several = True
    """A box can hold more than one passage."""

    def passages(self, text: str) -> list[str]:
        """The parts of a box that are read apart. Joined by line ends, they are the box again."""
        return [line.strip() for line in text.splitlines() if line.strip()]

    def understand(self, passage: str) -> Readback:
        """It refuses a passage that cannot be used."""
        raise NotImplementedError

    def read(self, passage: str) -> Readback:
        try:
            return self.understand(passage)
        except Unread as error:
            near = self.readable(passage)
            offers = [Offer(f"Use {'; '.join(self.understand(near).rules)}", near)] if near else []
            return Readback((), error.cause, "", error.source, error.spans, offers)
        except Refused as error:
            return Readback(fault=error.cause, words=passage)

    def readable(self, passage: str) -> str:
        """The passage with each unread word respelled or left out; or "" if that is not enough."""
        return mended(passage, self.understand)

    def menu(self, about: Values) -> Menu:
        raise NotImplementedError

    def picks(self, passage: str) -> Picks:
        """A passage as it was read, or else the nearest that can be picked."""
        raise NotImplementedError

    def write(self, picks: Picks, passage: str) -> str:
        """The text for some picks, to take the place of a passage."""
        raise NotImplementedError
