"""The table that a rule plays on: its sheets, its dice, its questions and its report."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import Enum, auto
from fractions import Fraction
from itertools import chain
from typing import Any, Generic, TypeVar, cast

from msgspec import structs

from dantian.dice import Draw
from dantian.engine.audience import EVERYONE, GM, PARTY, Audience, both
from dantian.engine.blocks import Block, Folded, Line, Role
from dantian.engine.choices import Policy, Question
from dantian.engine.house import Cited, HouseRules, cited_keys, field_name
from dantian.engine.lists import with_entry, without_entry
from dantian.engine.sheets import Character, Key, Record, Sheet, State, key_of, known_to
from dantian.engine.sums import Term, arithmetic, total
from dantian.engine.tape import Tape
from dantian.engine.world import World
from dantian.errors import Illegal, Unknown
from dantian.mentions import as_written
from dantian.names import match, same
from dantian.numbers import rounded

Rules = TypeVar("Rules", bound=HouseRules, covariant=True)
T = TypeVar("T")
R = TypeVar("R", bound=Record)
S = TypeVar("S", bound=Sheet)
One = TypeVar("One", bound=State)
Value = TypeVar("Value", bound=Hashable)

ANY_NAME = "*"
_LEAST_FOLDED = 3


class Step(Enum):
    """How one step of a loop went."""

    QUIET = auto()
    NOTABLE = auto()
    DONE = auto()


class Table(Generic[Rules]):
    """One run of a rule. Whatever is saved on it stays on it until the core keeps the result."""

    def __init__(self, world: World, tape: Tape | None = None, rules: Rules | None = None) -> None:
        self.world = world.fork()
        self.rules = rules or cast(Rules, world.get((HouseRules.section, "")))
        self.reads: set[Key] = set()
        self.by_player = False
        """A player asked for this, and not the GM."""
        self.secret = False
        """The GM asked for this in secret."""
        self.supposing = False
        """This is for the odds of one action, which may `assume` away what bars it for now."""
        self.heading = ""
        self.blocks: list[Block] = []
        self.to = EVERYONE
        self.concealed: dict[str, Audience] = {}
        self.pretence: dict[str, object] = {}
        self._tape = tape
        self._to_cite: list[str] = []
        self._aside = EVERYONE
        self._role: Role = "outcome"

    # Sheets

    def read(self, key: Key) -> Record | None:
        self.reads.add(key)
        return self.world.get(key)

    def the(self, kind: type[One]) -> One:
        """The campaign's one record of this kind."""
        return cast(One, self.read((kind.section, "")))

    def get(self, kind: type[S], name: str) -> S:
        """The sheet with exactly this name, as a reference holds it."""
        if (sheet := self.read((kind.section, name))) is None:
            raise Unknown(f'There is no {kind.noun()} "{name}".')
        return cast(S, sheet)

    def each(self, kind: type[S], names: Collection[str]) -> list[S]:
        """The sheets with exactly these names."""
        sheets = self._read_all([(kind.section, name) for name in names])
        return sheets if all(sheets) else [self.get(kind, name) for name in names]

    def maybe(self, kind: type[S], name: str) -> S | None:
        return cast("S | None", self.read((kind.section, name)))

    def find(self, kind: type[S], text: str) -> S:
        """The sheet that someone's typing means."""
        return self.get(kind, self.world.lookup([kind.section], text))

    def all(self, kind: type[S]) -> list[S]:
        """Every sheet of a kind. `Character` and `Sheet` themselves stand for all their kinds."""
        self.reads |= {(section, ANY_NAME) for section in self.world.game.sections([kind.section])}
        return self._read_all(self.world.every_key([kind.section]))

    def _read_all(self, keys: Sequence[Key]) -> list[Any]:
        self.reads.update(keys)
        return [*map(self.world.get, keys)]

    def names(self, kind: type[Sheet]) -> list[str]:
        return [name for _, name in self.world.every_key([kind.section])]

    def unused_name(self, kind: type[Sheet], name: str) -> str:
        """The name, or the first of "name 2", "name 3" and so on that no one has.

        Secret ones are lettered, so that they leave no gap in the numbers that players see.
        """
        taken = [n for _, n in self.world.every_key(self.world.game.namesakes(kind.section))]
        taken += self._aliases(kind)
        marks = (_lettered(n) if self.secret else n for n in range(2, len(taken) + 2))
        names = chain([name], (f"{name} {mark}" for mark in marks))
        return next(name for name in names if not same(name, taken))

    def fresh(self, record: R) -> R:
        """The record as it stands now, after whatever this action has already done to it."""
        return cast(R, self.read(key_of(record)))

    def update(self, record: R, /, **fields: object) -> R:
        """Change some fields of the record as it stands now, and give the result."""
        return self.save(structs.replace(self.fresh(record), **fields))

    def save(self, record: R) -> R:
        self.world.put(key_of(record), record)
        return record

    def add(self, sheet: S) -> S:
        """Save a new sheet, refusing a name that is taken."""
        game = self.world.game
        for section in game.namesakes(sheet.section):
            if (taken := same(sheet.name, self.world.names(section))) is not None:
                raise Illegal(f'The {game.noun(section)} "{taken}" already exists.')
        if not sheet.hidden and (taken := same(sheet.alias or sheet.name, self._aliases(sheet))):
            raise Illegal(f'Players already know another by the name "{taken}".')
        return self.save(sheet)

    def _aliases(self, kind: Sheet | type[Sheet]) -> list[str]:
        sections = self.world.game.namesakes(kind.section)
        shown = (sheet for sheet in self.world.aliased() if not sheet.hidden)
        return [sheet.alias or "" for sheet in shown if sheet.section in sections]

    def remove(self, sheet: Sheet) -> None:
        self.world.put(key_of(sheet), None)

    def survey(self, look: Callable[[Table[Any]], T]) -> T:
        """What `look` finds, worked out once and remembered until some record changes."""
        if look not in self.world.surveys:
            table = Table(self.world, rules=self.rules)
            self.world.surveys[look] = look(table), table.reads
        found, reads = self.world.surveys[look]
        if self._tape:
            self.reads |= reads
        return cast(T, found)

    @property
    def veiled(self) -> bool:
        """Whether this is the world as a player knows it."""
        return self.world.veiled

    def unveiled(self) -> Table[Rules]:
        """For a player's board or query: the true state. What is read here must not be shown."""
        return Table(self.world.unveiled(), rules=self.rules)

    @property
    def party(self) -> Audience:
        """The players' characters, and any who join them later."""
        return (PARTY, *(sheet.name for sheet in self.world.players()))

    # Stocks and lists. A field is given as `Artist.money`.

    def gain(
        self,
        record: Record,
        field: object,
        amount: int,
        *,
        key: Any = None,
        most: int | None = None,
        why: str = "",
        house: Cited = (),
    ) -> int:
        """Change a stock as far as 0 and `most` allow, write that down, and give the change.

        `key` picks one stock of a table of them, such as one element's Charge. A stock that
        runs out stays in the table only if it has a maximum.
        """
        record, name = self.fresh(record), field_name(field)
        held = getattr(record, name)
        was = held if key is None else held.get(key, 0)
        now = max(was + amount if most is None else min(was + amount, max(most, was)), min(was, 0))
        if key is not None:
            held = {
                k: n for k, n in (held | {key: now}).items() if k != key or n or most is not None
            }
        self.update(record, **{name: now if key is None else held})
        if self.narrating and amount:
            change = f"stays at {was}" if now == was else f"{was} -> {now}"
            told = f"{_stock(record, name, key)} {change}{'' if most is None else f' of {most}'}"
            to = known_to(self, record, name)
            self.book(f"{told} ({why})." if why else f"{told}.", to=to, house=house)
        return int(now - was)

    def spend(
        self, record: Record, field: object, amount: int, *, key: Any = None, **telling: Any
    ) -> None:
        """Pay from a stock, or refuse if it is short. The options are those of `gain`."""
        record, name = self.fresh(record), field_name(field)
        held = getattr(record, name) if key is None else getattr(record, name).get(key, 0)
        if held < amount:
            who, _, what = _stock(record, name, key).rpartition(": ")
            who = who or f"the {record.section}"
            raise Illegal(f"That takes {amount} {what}, and {who} has {held}.")
        self.gain(record, field, -amount, key=key, **telling)

    def put(self, record: R, field: object, *entries: object) -> R:
        """Put entries on a named list, each in place of its namesake."""
        name = field_name(field)
        return self.update(
            record, **{name: with_entry(getattr(self.fresh(record), name), *entries)}
        )

    def drop(self, record: R, field: object, entry: object) -> R:
        """Take an entry, or the one with this name, off a named list."""
        name = field_name(field)
        return self.update(
            record, **{name: without_entry(getattr(self.fresh(record), name), entry)}
        )

    # Arithmetic that shows its working

    def sum(
        self,
        label: str,
        terms: Iterable[Term],
        *,
        least: int | None = None,
        to: Audience = EVERYONE,
        outcome: bool = False,
    ) -> int:
        """Add up labelled terms, and show each one that counted. A post keeps the sum if a bonus
        follows its first term, or if it is an `outcome`."""
        terms = list(terms)
        result = total(terms) if least is None else max(total(terms), least)
        if self.narrating:
            house = [term.house for term in terms if term.value]
            tell = self.say if outcome or any(term.value for term in terms[1:]) else self.work
            tell(f"{label}: {arithmetic(terms, result)}.", to=to, house=house)
        return result

    def round(self, value: Fraction | int, rule: object) -> int:
        """Round by a house rule. If that matters, the next line of the report cites it."""
        if value.denominator != 1 and self.narrating:
            self._to_cite.append(field_name(rule))
        return rounded(value, getattr(self.rules, field_name(rule)))

    # Dice

    def roll(self, draw: Draw[Value], label: str, *, to: Audience = EVERYONE) -> Value:
        """Roll and report. An action that is resumed or amended keeps its faces."""
        value, roll = self._playing().draw(draw, as_written(label), both(to, self._aside))
        if roll:
            self.show(roll)
        return value

    def loop(self, step: Callable[[], Step], *, cap: int, unit: str = "rounds") -> int | None:
        """Repeat a step until it is done, and give the count, or None if `cap` comes first.

        Runs of quiet steps are folded into one line of the report.
        """
        self._playing().enter_loop()
        start, quiet = len(self.blocks), 0
        for count in range(1, cap + 1):
            end = len(self.blocks)
            went = step()
            if went is Step.QUIET:
                quiet += 1
                continue
            self._fold(start, end, quiet, unit)
            if went is Step.DONE:
                return count
            start, quiet = len(self.blocks), 0
        self._fold(start, len(self.blocks), quiet, unit)
        return None

    def _fold(self, start: int, end: int, steps: int, unit: str) -> None:
        if steps >= _LEAST_FOLDED and end > start:
            stretch = tuple(self.blocks[start:end])
            self.blocks[start:end] = [
                Folded(f"{steps} quiet {unit}", stretch, to=self._aside, role="working")
            ]

    # Questions. `who` is a character, or None for the GM.

    def pick(
        self,
        who: Character | None,
        question: str,
        options: Iterable[str] | Mapping[str, str],
        *,
        topic: str = "",
        policy: Policy[str] | None = None,
    ) -> str:
        """Ask for one of the options; a mapping gives each a hint. A lone option is not asked."""
        hints = dict(options) if isinstance(options, Mapping) else {}
        offered = tuple(dict.fromkeys(options))
        return str(
            self._ask(who, question, topic, policy, kind="pick", options=offered, hints=hints)
        )

    def number(
        self,
        who: Character | None,
        question: str,
        low: int = 0,
        high: int = 10**9,
        *,
        topic: str = "",
        policy: Policy[int] | None = None,
    ) -> int:
        return int(self._ask(who, question, topic, policy, kind="number", low=low, high=high))

    def divide(
        self,
        who: Character | None,
        question: str,
        total: int,
        parts: Iterable[str],
        *,
        topic: str = "",
        policy: Policy[dict[str, int]] | None = None,
    ) -> dict[str, int]:
        """Ask for `total` to be shared out among the parts, each named by one word."""
        form = {"kind": "division", "options": tuple(parts), "high": total}
        return dict(self._ask(who, question, topic, policy, **form))

    def text(
        self,
        who: Character | None,
        question: str,
        *,
        topic: str = "",
        policy: Policy[str] | None = None,
    ) -> str:
        return str(self._ask(who, question, topic, policy, kind="text"))

    def _ask(
        self, who: Character | None, text: str, topic: str, policy: Policy[Any] | None, **form: Any
    ) -> Any:
        text = as_written(text)
        question = Question(who=who.name if who else None, text=text, topic=topic, **form)
        return self._playing().answer(question, who.standing.get(topic) if who else None, policy)

    def decide(self, who: Character | None, options: Iterable[str], policy: Policy[str]) -> str:
        """A pick that no one is asked for. Like a face, it is kept when the action is rerun."""

        def accept(kept: str) -> str:
            return match(kept, options, "option", prefix=False)

        return str(self._playing().decide(who.name if who else None, policy, accept))

    @property
    def resumed(self) -> bool:
        """Whether this goes on from a question. It was begun in its turn, whoever's it is now."""
        return self._tape is not None and self._tape.resumed

    def assume(self, policy: str) -> None:
        """Name a policy that the rule applied by itself, so that its odds say so."""
        self._playing().policies.add(policy)

    def _playing(self) -> Tape:
        if self._tape is None:
            raise RuntimeError("Only an action can roll or ask.")
        return self._tape

    # The report

    @property
    def narrating(self) -> bool:
        """False while odds are worked out, when costly prose and drawings can be skipped."""
        return self._tape is not None and self._tape.narrating

    @property
    def hurried(self) -> bool:
        """Whether this is for a first answer that a better one will replace."""
        return self.world.steps is not None and self.world.steps.hurried

    def title(self, text: str, *about: Sheet) -> None:
        """Head the report, and keep it to those who know of the sheets that it is about.

        When one action calls another, the first title stands.
        """
        self.heading = self.heading or (text if self.narrating else as_written(text))
        for sheet in about:
            self.confide(sheet.seen_by(self))

    def say(self, text: str, *, to: Audience = EVERYONE, house: Cited = ()) -> None:
        """Tell an outcome, which a brief post keeps. `house` gives the rules that mattered."""
        if self.narrating:
            self.show(Line(text, self._cited(house), to=to))

    def work(self, text: str, *, to: Audience = EVERYONE, house: Cited = ()) -> None:
        """Show a working: how a number was reached."""
        if self.narrating:
            self.show(Line(text, self._cited(house), to=to, role="working"))

    def book(self, text: str, *, to: Audience = EVERYONE, house: Cited = ()) -> None:
        """Note some bookkeeping: what was written on a sheet."""
        if self.narrating:
            self.show(Line(text, self._cited(house), to=to, role="bookkeeping"))

    def announce(self, text: str, *, to: Audience = EVERYONE, house: Cited = ()) -> None:
        """Tell an outcome that reaches its audience even if the report is confided to others."""
        if self.narrating:
            self.blocks.append(Line(text, self._cited(house), aloud=True, to=to))

    def _cited(self, house: Cited) -> tuple[str, ...]:
        keys, self._to_cite = cited_keys([self._to_cite, house]), []
        return tuple(map(self.rules.cite, keys))

    def show(self, *blocks: Block) -> None:
        for block in blocks if self.narrating else ():
            role = self._role if block.role == "outcome" else block.role
            self.blocks.append(structs.replace(block, to=both(block.to, self._aside), role=role))

    @contextmanager
    def working(self) -> Iterator[None]:
        """Count the outcomes and rolls of this block as workings, as the rounds of a fight are."""
        outer, self._role = self._role, "working"
        try:
            yield
        finally:
            self._role = outer

    @contextmanager
    def aside(self, to: Audience) -> Iterator[None]:
        """Keep the lines and rolls of this block to an audience."""
        outer, self._aside = self._aside, both(self._aside, to)
        try:
            yield
        finally:
            self._aside = outer

    def confide(self, to: Audience) -> None:
        """Keep the whole report to an audience; others do not learn that it happened."""
        self.to = both(self.to, to)

    def conceal(self, *fields: str, to: Audience = GM) -> None:
        """Keep these fields of the result to an audience."""
        for field in fields:
            self.concealed[field] = both(self.concealed.get(field, EVERYONE), to)

    def pretend(self, **fields: object) -> None:
        """Show players these values in the result in place of the true ones."""
        self.conceal(*fields)
        self.pretence |= fields


def _lettered(number: int) -> str:
    before, last = divmod(number - 1, 26)
    return (_lettered(before) if before else "") + chr(ord("A") + last)


def _stock(record: Record, field: str, key: object) -> str:
    """How a stock is spoken of: "Oren: fire charge"."""
    what = f"{'' if key is None else key} {field.replace('_', ' ')}".strip()
    return f"{record}: {what}" if isinstance(record, Sheet) else what
