"""Reading a tactic: a line of orders, or a whole plan as it was voted for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Final, NamedTuple

from dantian.errors import Illegal, Invalid
from dantian.games.unending.combat.moment import ANAM, FOE, Answering, Facing, Rounds, Tempo
from dantian.games.unending.combat.orders.cast import Cast
from dantian.games.unending.combat.orders.clauses import clauses_of
from dantian.games.unending.combat.orders.offers import nearest_orders
from dantian.games.unending.combat.orders.overruling import overruled
from dantian.games.unending.combat.orders.parts import Part, When, read_parts
from dantian.games.unending.combat.orders.pronouns import meanings
from dantian.games.unending.combat.orders.remarks import REMARK, Remark, plan_name
from dantian.games.unending.combat.orders.sequence import Sequencer
from dantian.games.unending.combat.orders.topics import STRUCK_BY, FightTopics
from dantian.games.unending.combat.orders.understood import Understood
from dantian.games.unending.combat.orders.vocabulary import Joint
from dantian.games.unending.combat.tactic import Order, Style, Tactic
from dantian.names import listed
from dantian.reading import markup
from dantian.reading.condition import Compare, Condition, joined, parts_of
from dantian.reading.spans import Reading, Unread
from dantian.reading.words import Words, phrases

HINT: Final = (
    'An order is like "MOVE if anam is at least 20", "open with MOVE", "never MOVE", "MOVE against '
    'archer", "take a pill at 5 anam", "go for FOE" or "yield at 3 boxes".'
)
_USING = phrases("use | spam | (open|start|lead) with | switch to")
_STRUCK = "struck"
_APART = "\0"
"""Between texts that are mended as one."""
_TICK = re.compile(r"([-–—\s]*)[\[(]\s*([x✓✔]?)\s*[\])]\s*", re.IGNORECASE)
_NEXT_TICK = re.compile(r"(?<![-–—]) (?=[-–—]* ?\[ ?[x✓✔]? ?\] ?\w)", re.IGNORECASE)
_TITLE = re.compile(r"(?:battle )?plan\b(?!:? *$)", re.IGNORECASE)


def understand(cast: Cast, texts: tuple[str, ...], style: Style, opening: int = 1) -> Understood:
    """Where words cannot be read, the refusal offers the orders that the rest come to."""

    def read(text: str) -> Tactic:
        return _understand(cast, tuple(text.split(_APART)), style, opening).tactic

    try:
        return _understand(cast, texts, style, opening)
    except Unread as error:
        near = nearest_orders(_APART.join(texts), read)
        orders = str(read(near)) if near else ""
        advice = f'The nearest that can be read is "{orders}".' if orders else HINT
        cause = f"{error.cause} {advice}" if orders or not error.nearest else error.cause
        offered = Unread(cause, error.nearest)
        offered.source, offered.spans = error.source, error.spans
        raise offered from None


@lru_cache(maxsize=64)
def _understand(cast: Cast, texts: tuple[str, ...], style: Style, opening: int) -> Understood:
    topics, remarks = FightTopics(cast, opening), list[str]()
    if any(map(_TICK.match, texts)):
        texts = ("\n".join(texts),)  # A voted plan is read whole, even if it came line by line.
    lines = [line for text in texts for line in _nested(list(_read_lines(text, topics, remarks)))]
    sequencer = Sequencer(cast, opening, style)
    whole = "\n".join(line.text for line in lines)
    settler = _Settler(topics, whole)
    clauses = clauses_of([(line.text, line.parts) for line in lines])

    orders = tuple(filter(None, map(settler.order, sequencer.orders(clauses))))
    for line in lines:
        doubts = (p.about for p in line.parts if isinstance(p, Remark) and p.doubtful)
        for name in {name for about in doubts for name in about} - {o.what for o in orders}:
            raise Invalid(
                f'In "{line.text[:80]}", what is said of {name} could not be read. {HINT}'
            )
    if not clauses and (said := " ".join(texts).strip()):
        raise Invalid(f'There is no order in "{said[:80]}". {HINT}')
    for order in orders:
        if order.never and order._replace(never=False) in orders:
            raise Invalid(f'One order is "{order}", and another says the opposite.')
    tactic = Tactic(orders, sequencer.style)
    return Understood(tactic, tuple(remarks), tuple(overruled(tactic, cast)))


class _Written(NamedTuple):
    text: str
    style: str


class _Line(NamedTuple):
    text: str
    parts: list[Part]
    depth: int = 0
    """The dashes before its box, in a vote."""

    @property
    def is_condition(self) -> bool:
        said = [part for part in self.parts if not isinstance(part, Joint)]
        return bool(said) and all(isinstance(part, When) for part in said)


def _read_lines(text: str, topics: FightTopics, remarks: list[str]) -> Iterator[_Line]:
    """In a vote only the ticked lines must be orders. Headings and the rest may be chatter."""
    lines = [line for whole in markup.lines_of(text) for line in _lines_in(whole) if line.text]
    ticks = [_TICK.match(line.text) for line in lines]
    words = [
        line.text[tick.end() if tick else 0 :] for line, tick in zip(lines, ticks, strict=True)
    ]
    voted = any(t and t[2] and not _TITLE.match(w) for t, w in zip(ticks, words, strict=True))
    for line, tick, said in zip(lines, ticks, words, strict=True):
        title = _TITLE.match(said) and lines[1:] and not re.search(r"[;,.].*\w", said)
        if name := plan_name(said, topics.cast) if line is lines[0] and not title else "":
            remarks.append(name)
            said = said[len(name) + 1 :].strip()
        reading = read_parts(said, topics)
        heading = line.style and lines[1:] and not _names_a_deed(reading)
        unvoted = voted and not tick
        dropped = line.style == _STRUCK or (voted and tick and not tick[2])
        titled = title and not said.lower().startswith("plan:")
        if dropped or titled or (reading.unread and (title or heading or unvoted)):
            remarks.append(said)
            continue
        remarks += [span.text for span in reading.used if span.field == REMARK]
        _check_held(reading, topics.cast)
        yield _Line(said, reading.sure(), len(tick[1].replace(" ", "")) if tick else 0)


def _check_held(reading: Reading[list[Part]], cast: Cast) -> None:
    """Words may be unread only because they name a pill or a move that the fighter lacks."""
    pills = [pill.name for pill in cast.named("take")]
    for span in reading.unread:
        before = [each for each in reading.used if each.end <= span.start]
        after = next((each for each in reading.used if each.start >= span.end), None)
        is_name = span.text.istitle() and not span.nearest
        if after and after.field == "pill" and (is_name or not pills):
            held = f"only {listed(pills)}" if pills else "no pills"
            wanted = reading.source[span.start : after.end][:80]
            raise Illegal(f'{cast.name} cannot take "{wanted}": their sheet has {held}.')
        used = before and before[-1].field == "deed" and before[-1].text in _USING
        if used and span.text in cast.techniques and len(reading.unread) == 1:
            moves = listed((move.name for move in cast.named("use")), "or")
            raise Illegal(f"{cast.name} has not learned {span.text} as a move. Use {moves}.")


def _lines_in(line: markup.Line) -> list[_Written]:
    """What is struck through, and then the rest, with the dashes that nest it.

    A vote that has lost its line ends is parted at its boxes.
    """
    struck = [_Written(words.text, _STRUCK) for words in line.struck]
    if line.style == markup.RULE:
        return []
    dashes = line.lead if line.text[:1] in ("[", "☒", "☑") and line.lead[:1] in "-–—" else ""
    colon = line.text.endswith(":") and ": " not in line.text and not line.lead
    text = " ".join((line.text.removesuffix(":") if colon else line.text).split())
    votes = _NEXT_TICK.split(dashes + text) if _TICK.match(text) else [dashes + text]
    return [*struck, *(_Written(each, line.style or (":" if colon else "")) for each in votes)]


def _names_a_deed(reading: Reading[list[Part]]) -> bool:
    return any(
        span.field in ("name", "short name", "pill", "deed", "condition") for span in reading.used
    )


def _nested(lines: Sequence[_Line]) -> Iterator[_Line]:
    """A condition on a line of its own is for the lines under it, or else for the one above it."""
    joined_lines: list[_Line] = []
    over: list[_Line] = []
    for at, line in enumerate(lines):
        over = [each for each in over if each.depth < line.depth]
        if line.is_condition and any(later.depth > line.depth for later in lines[at + 1 : at + 2]):
            over.append(line)
        elif line.is_condition and joined_lines and joined_lines[-1].depth < line.depth:
            above = joined_lines.pop()
            parts = [part for part in above.parts if part is not Joint.STOP]
            joined_lines.append(_Line(f"{above.text} {line.text}", parts + line.parts, above.depth))
        else:
            conditions = [part for each in over for part in (*each.parts, Joint.COMMA)]
            joined_lines.append(line._replace(parts=conditions + line.parts))
    return iter(joined_lines)


class _Settler:
    """Makes each order final: its pronouns resolved, and its condition one that can hold."""

    def __init__(self, topics: FightTopics, text: str) -> None:
        self.topics, self.cast = topics, topics.cast
        self.pronouns = meanings(text, self.cast)
        words, named = Words(text), set()
        while not words.done:
            named.add(name := words.take(self.cast.people, "name"))
            words.at += name is None
        self.names_only_them = named - {None} == {self.cast.name}

    def order(self, order: Order) -> Order | None:
        """None if it could never matter, as an exception for the only foe could not."""
        if order.when is None:
            return order
        when = order.when.mapped(partial(self._test, order))
        if len(self.cast.foes) == 1:
            always = Facing(self.cast.foes[0])
            if order.never and when == always.negated():
                return None
            if (rest := joined("and", (p for p in parts_of(when) if p != always))) is None:
                return order._replace(when=None)
            when = rest
        order = order._replace(when=when)
        if order.verb not in ("use", "invoke") and any(
            isinstance(t, Answering) for t in when.tests()
        ):
            raise Invalid(f'Only a technique or a trait can be kept for an answer: not "{order}".')
        if not _can_hold(when):
            raise Invalid(f'The condition in "{order}" could never hold.')
        return order

    def _test(self, order: Order, test: Condition) -> Condition:
        whose = getattr(test, "whose", "")
        if whose.startswith("<"):
            whose = self._meant(whose, order, test)
        return self.topics.settled(test, whose)

    def _meant(self, pronoun: str, order: Order, test: Condition) -> str:
        if pronoun.endswith(STRUCK_BY):
            return "" if self._meant(pronoun.removesuffix(STRUCK_BY), order, Tempo()) else FOE
        if pronoun in self.pronouns:
            return self.pronouns[pronoun]
        if isinstance(test, Compare):
            # No one takes a pill or gives up over the foe's stock.
            own_concern = order.verb in ("take", "yield", "negate")
            if own_concern or (
                self.names_only_them and (test.stock == ANAM or order.verb != "use")
            ):
                return ""
        raise Invalid(
            f'"{pronoun.strip("<>")}" could be {self.cast.name} or the foe. Write a name, "we" or '
            '"the foe".'
        )


def _can_hold(condition: Condition) -> bool:
    parts = parts_of(condition)
    compared = [part for part in parts if isinstance(part, Compare)]
    for test in compared:
        alike = [each for each in compared if (each.whose, each.stock) == (test.whose, test.stock)]
        near = {0, *(int(each.number) + step for each in alike for step in (-1, 0, 1))}
        if not any(n >= 0 and all(each.met_by(n) for each in alike) for n in near):
            return False
    answers = [part for part in parts if isinstance(part, Answering)]
    spans = [part for part in parts if isinstance(part, Rounds)]
    apart = any(one.last and one.last < other.first for one in spans for other in spans)
    first = Tempo() in parts and (answers or Tempo(FOE) in parts)
    return not (answers[1:] or apart or first)
