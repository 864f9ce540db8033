"""Gathering the parts of a text into one clause for each deed, with the conditions that it has."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from dantian.errors import Invalid
from dantian.games.unending.combat.orders.parts import (
    Count,
    Foe,
    Named,
    Part,
    Pill,
    Styled,
    Unpaid,
    When,
)
from dantian.games.unending.combat.orders.remarks import Remark
from dantian.games.unending.combat.orders.vocabulary import Joint, Mark
from dantian.games.unending.combat.tactic import Style
from dantian.reading.condition import joined

_LISTING = {Mark.NEVER, Mark.SAVE, Mark.KEEP, Mark.ONLY}
"""After one of these, "A and B" is one deed."""
_NEEDS_A_THING = {Mark.NEVER, Mark.SAVE, Mark.KEEP, Mark.ANSWER, Mark.SWITCH, Mark.FINISH}


@dataclass
class Clause:
    line: str
    """Where it was written, for a refusal to quote."""
    joints: set[Joint] = field(default_factory=set)
    """What stands before it."""
    marks: set[Mark] = field(default_factory=set)
    things: list[Named | Pill] = field(default_factory=list)
    foes: list[str] = field(default_factory=list)
    when: When | None = None
    leads: bool = False
    """Its condition came before its deed, and so may hold for the next deed too."""
    sole: bool = False
    """Its "only" rules out the other moves, as in "if X, only use A", and not the other times."""
    count: int = 0
    style: Style | None = None
    unpaid: Unpaid | None = None
    listed: bool = False
    """Its things were joined by "and" or "or"."""
    antecedents: tuple[str, ...] = ()
    """What a remark just before it named, which "it" could mean."""

    def has(self, *wanted: Mark | Joint) -> bool:
        return any(each in self.marks or each in self.joints for each in wanted)

    @property
    def is_deed(self) -> bool:
        named = self.things or self.foes or self.style
        # The "it" of "it is time to" and "this is simple" stands for nothing.
        pointed = self.has(Mark.IT) and (self.when or self.marks != {Mark.IT})
        return bool(named or pointed) or self.has(Mark.YIELD, Mark.FIGHT_ON)

    @property
    def is_empty(self) -> bool:
        return not (self.is_deed or self.marks or self.when or self.count or self.unpaid)

    def unclear(self, cause: str) -> Invalid:
        return Invalid(f'In "{self.line[:80]}", {cause}')

    def add(self, part: Part) -> None:
        if isinstance(part, Mark):
            if part is Mark.NEVER and self.has(part):
                raise self.unclear("one denial undoes another. Say what is to be done.")
            if part is Mark.ONLY:
                self.sole = self.leads or (self.has(Mark.USE) and not self.is_deed)
            self.marks.add(part)
        elif isinstance(part, When):
            self.sole = self.sole and not self.leads
            self.leads = self.leads or not self.is_deed
            self.require(part)
        elif isinstance(part, Named | Pill):
            self.things += [] if part in self.things else [part]
        elif isinstance(part, Foe):
            if not (self.marks or self.joints - {Joint.STOP}):
                raise self.unclear(f'{part.name} is a foe. Begin their orders with "{part.name}:".')
            self.foes.append(part.name)
        elif isinstance(part, Styled):
            self.style = part.style
        elif isinstance(part, Count):
            if self.count:
                raise self.unclear("one deed has two counts.")
            self.count = part.rounds
        elif isinstance(part, Unpaid):
            self.unpaid = part

    def require(self, when: When, *, either: bool = False) -> None:
        if self.when:
            both = joined("or" if either else "and", (self.when.condition, when.condition))
            assert both
            when = When(both, "only" if when.opener == "only" else self.when.opener)
        self.when = when

    def absorb(self, other: Clause, *, either: bool = False) -> None:
        self.marks |= other.marks
        self.unpaid = self.unpaid or other.unpaid
        if other.count:
            self.add(Count(other.count))
        if other.when:
            self.require(other.when, either=either)


def clauses_of(lines: Sequence[tuple[str, Sequence[Part]]]) -> list[Clause]:
    """Words with no deed of their own, such as "if he uses Fist,", join the clause they are for."""
    pieces = [piece for line, parts in lines for piece in _pieces(line, parts)]
    deeds: list[Clause] = []
    for at, piece in enumerate(pieces):
        if deeds and deeds[-1].has(Mark.SAVE) and piece.when and piece.has(Mark.USE):
            piece.marks |= set() if piece.is_deed else {Mark.IT}  # "Save it; use at 2 boxes."
        if piece.is_deed and piece.has(Joint.THAT_CASE):
            _take_exception(piece, deeds[-1].when if deeds else None)
        if piece.is_deed:
            deeds.append(piece)
            continue
        if piece.marks == {Mark.IT} and not piece.count:
            piece.marks = set()
        stressed = piece.marks == {Mark.NEVER} and piece.joints == {Joint.COMMA} and not piece.when
        if stressed and deeds and deeds[-1].has(Mark.NEVER):
            continue  # "No Bolt, never."
        if piece.marks & _NEEDS_A_THING:
            raise piece.unclear("no move, pill or trait is named for one of the orders.")
        later = pieces[at + 1] if at + 1 < len(pieces) else None
        if later and later.has(Joint.STOP):
            later = None
        if deeds and _trails(piece, deeds[-1], later):
            deeds[-1].absorb(piece, either=piece.has(Joint.OR))
        elif later:
            _lead_into(piece, later)
        elif piece.when or piece.count or piece.unpaid or piece.marks - {Mark.PRIORITY}:
            raise piece.unclear("nothing says what is to be done.")
    return deeds


def _take_exception(piece: Clause, before: When | None) -> None:
    """In "A unless X, in which case B", B waits for X."""
    if not before or before.opener not in ("unless", "except") or piece.when:
        raise piece.unclear('it is not plain which case is meant. Write "if ..., MOVE".')
    piece.joints = {Joint.BUT}
    piece.when, piece.leads = When(before.condition.negated(), "if"), True


def _pieces(line: str, parts: Sequence[Part]) -> Iterator[Clause]:
    piece, spoken_of = Clause(line, {Joint.STOP}), tuple[str, ...]()
    for at, part in enumerate(parts):
        if isinstance(part, Remark):
            spoken_of = part.about or spoken_of
        elif not isinstance(part, Joint):
            if part is Mark.IT:
                piece.antecedents = spoken_of
            spoken_of = () if isinstance(part, Named | Pill) else spoken_of
            piece.add(part)
        elif piece.is_empty:
            piece.joints.add(part)
        elif _goes_on(piece, parts[at:]):
            piece.listed = True
        else:
            yield piece
            piece = Clause(line, {part})
    if not piece.is_empty:
        yield piece
    elif piece.has(Joint.OTHERWISE):
        raise piece.unclear('nothing comes after "otherwise".')
    elif piece.has(Joint.THAT_CASE):
        raise piece.unclear("nothing says what is to be done in that case.")


def _goes_on(piece: Clause, rest: Sequence[Part]) -> bool:
    """Whether a joint only leads to another name of a list: "never A, B or C"."""
    if not piece.things or (piece.when and not piece.leads):
        return False
    joints: list[Part] = []
    for part in rest:
        if part in (Joint.COMMA, Joint.AND, Joint.OR):
            joints.append(part)
        elif not isinstance(part, Named | Pill):
            return False
        elif Joint.OR in joints or (Joint.AND in joints and piece.marks & _LISTING):
            return True
    return False


def _trails(piece: Clause, before: Clause, later: Clause | None) -> bool:
    """Whether it belongs to the deed before it, and not to the one after."""
    when = piece.when
    if piece.has(Joint.THEN, Joint.OTHERWISE) or (when and piece.has(Mark.USE, Mark.WAIT)):
        return False
    goes_on = later is not None and later.has(Joint.THEN, Joint.OTHERWISE, Joint.THAT_CASE)
    if when and (when.denies or when.opener == "only") and (later is None or goes_on):
        return True
    if piece.has(Joint.STOP):
        return False
    if later is None:
        if when and before.when and piece.has(Joint.AND):
            raise piece.unclear(
                '"and" could mean both conditions or either. Use "or", or one "if".'
            )
        return not piece.has(Joint.BUT) or not when
    if piece.joints != {Joint.COMMA}:
        return piece.has(Joint.OR)
    if later.has(Joint.OTHERWISE, Joint.AND, Joint.BUT):
        return True
    if when and goes_on and not before.when and not before.has(Mark.OPEN, Mark.FIRST, Mark.START):
        raise piece.unclear("a condition stands between two orders. Put a full stop on one side.")
    return when is not None and (when.denies or when.opener == "only")


def _lead_into(piece: Clause, later: Clause) -> None:
    when, acts = piece.when, piece.has(Mark.USE, Mark.ALWAYS, Mark.SPAM)
    if when and when.ends and later.has(Joint.THEN) and not piece.has(Mark.WAIT):
        # "Attack until X, then yield."
        piece.when, piece.marks = When(when.condition.negated(), "once"), set()
    elif when and (acts or later.has(Joint.BUT) or (later.is_deed and later.has(Joint.AND))):
        raise piece.unclear("nothing says what is to be done under one of the conditions.")
    own, later.when, either = later.when, None, later.has(Joint.OR)
    if when and not own and later.has(Mark.ONLY) and not piece.has(Mark.ONLY):
        later.sole = True
    later.absorb(piece)
    if own:
        later.require(own, either=either)
    later.leads = later.leads or when is not None
    kept = {Joint.OTHERWISE} if when else {Joint.OTHERWISE, Joint.THEN, Joint.THAT_CASE}
    later.joints = piece.joints | (later.joints & kept)
