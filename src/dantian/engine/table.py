"""The table that a rule plays on: its sheets, its dice, its questions and its report."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from enum import Enum, auto
from typing import Any, Generic, TypeVar, cast

from msgspec import structs

from dantian.dice import Draw
from dantian.engine.audience import EVERYONE, GM, Audience, both
from dantian.engine.blocks import Block, Folded, Line
from dantian.engine.choices import Policy, Question
from dantian.engine.house import HouseRules
from dantian.engine.sheets import Character, Key, Record, Sheet, State, key_of
from dantian.engine.tape import Tape
from dantian.engine.world import World
from dantian.errors import Illegal, Unknown
from dantian.names import same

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
        self.heading = ""
        self.blocks: list[Block] = []
        self.to = EVERYONE
        self.concealed: dict[str, Audience] = {}
        self.pretence: dict[str, object] = {}
        self._tape = tape
        self._aside = EVERYONE

    # Sheets

    def read(self, key: Key) -> Record | None:
        self.reads.add(key)
        return self.world.get(key)

    def the(self, kind: type[One]) -> One:
        """The campaign's one record of this kind."""
        return cast(One, self.read((kind.section, "")))

    def get(self, kind: type[S], name: str) -> S:
        """The sheet with exactly this name, as a reference holds it."""
        if (sheet := self.maybe(kind, name)) is None:
            raise Unknown(f'There is no {kind.noun()} "{name}".')
        return sheet

    def maybe(self, kind: type[S], name: str) -> S | None:
        return cast(S | None, self.read((kind.section, name)))

    def find(self, kind: type[S], text: str) -> S:
        """The sheet that someone's typing means."""
        return self.get(kind, self.world.lookup([kind.section], text))

    def all(self, kind: type[S]) -> list[S]:
        self.reads.add((kind.section, ANY_NAME))
        return [self.get(kind, name) for name in self.world.names(kind.section)]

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
        for section in game.characters if isinstance(sheet, Character) else [sheet.section]:
            self.reads.add((section, ANY_NAME))
            if (taken := same(sheet.name, self.world.names(section))) is not None:
                raise Illegal(f'The {game.noun(section)} "{taken}" already exists.')
        return self.save(sheet)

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
        return self.world.unveiled() is not self.world

    def unveiled(self) -> Table[Rules]:
        """For a player's board or query: the true state. What is read here must not be shown."""
        return Table(self.world.unveiled(), rules=self.rules)

    # Dice

    def roll(self, draw: Draw[Value], label: str, *, to: Audience = EVERYONE) -> Value:
        """Roll and report. An amended action keeps the faces of each roll with the same label."""
        value, roll = self._playing().draw(draw, label)
        if roll:
            self.show(structs.replace(roll, to=to))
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
            self.blocks[start:end] = [Folded(f"{steps} quiet {unit}", stretch, to=self._aside)]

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
        question = Question(who=who.name if who else None, text=text, topic=topic, **form)
        return self._playing().answer(question, who.standing.get(topic) if who else None, policy)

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

    def title(self, text: str) -> None:
        """Head the report. When one action calls another, the first title stands."""
        self.heading = self.heading or text

    def say(self, text: str, *, to: Audience = EVERYONE, house: str | Iterable[str] = ()) -> None:
        """Add a line. `house` gives the keys of the house rules that mattered to it."""
        if self.narrating:
            self.show(Line(text, self._cited(house), to=to))

    def announce(
        self, text: str, *, to: Audience = EVERYONE, house: str | Iterable[str] = ()
    ) -> None:
        """Add a line that reaches its audience even if the report is confided to others."""
        if self.narrating:
            self.blocks.append(Line(text, self._cited(house), aloud=True, to=to))

    def _cited(self, house: str | Iterable[str]) -> tuple[str, ...]:
        keys = [house] if isinstance(house, str) else house
        return tuple(self.rules.cite(key) for key in dict.fromkeys(keys) if key)

    def show(self, *blocks: Block) -> None:
        if self.narrating:
            self.blocks += [structs.replace(b, to=both(b.to, self._aside)) for b in blocks]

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
