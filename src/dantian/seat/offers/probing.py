"""Asking a rule what it would allow.

A rule refuses before it rolls. So it is run on what the seat knows, as far as its first die or
question. An argument that has not been chosen stands in as a tripwire: a rule that refuses without
touching it refuses whatever it is, and one that touches it is tried again with each value.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import zip_longest
from typing import Any, NamedTuple, NoReturn, TypeVar

from dantian.dice import Draw
from dantian.engine import EVERYONE, Action, Audience, Policy, Table
from dantian.engine.action import Parameter
from dantian.engine.binding import Bound, bind, entries_from
from dantian.engine.choices import Pause, Question
from dantian.engine.lists import name_of
from dantian.engine.schema.shapes import (
    Choice,
    Either,
    Flag,
    Listed,
    Named,
    Number,
    Shape,
    Text,
    bare,
)
from dantian.engine.sheets import Record, key_of
from dantian.engine.tape import Probe, Reached, Tape
from dantian.engine.tripwire import tripwire
from dantian.engine.world import World
from dantian.errors import Forbidden, Refused
from dantian.play.permission import Who

T = TypeVar("T")

_TRIES_PER_ACTION = 120
_SMALL_RANGE = 12


class Candidate(NamedTuple):
    label: str
    given: Any
    held: Any
    """As the rule takes it."""


class _Needs(Exception):
    """The rule has touched an argument that is still to be chosen."""


@cache
def _unchosen(name: str) -> Any:
    return tripwire(partial(_Needs, name), typed=True)


Chosen = Mapping[str, Candidate]
Move = tuple[Chosen, list[str]]
"""Some arguments, and those that are still needed."""


@dataclass
class Search:
    """The legal moves of one action."""

    action: Action[..., Any]
    table: Table[Any]
    who: Who
    tries: int = _TRIES_PER_ACTION
    refusal: str = ""
    """Why the rule refused the latest try."""

    def choices(self, name: str, chosen: Chosen) -> list[Candidate] | None:
        """The values worth trying for an argument, or None if they cannot be listed."""
        parameter = self.action.parameters[name]
        try:
            found = self._listed(parameter, {key: choice.held for key, choice in chosen.items()})
            if found is None or not parameter.many:
                return found and list(found)
            return [Candidate(label, [given], (held,)) for label, given, held in found]
        except Forbidden:
            return None
        except KeyError as error:
            if error.args[0] in self.action.parameters.keys() - chosen.keys():
                return None  # They are read off a sheet that is still to be chosen.
            raise

    def _listed(self, parameter: Parameter, held: dict[str, Any]) -> list[Candidate] | None:
        item, world = parameter.item, self.table.world
        if parameter.among or parameter.source:
            source, among = parameter.source, parameter.among
            found = [*(entries_from(self.action, source, held) if source else ())]
            found += among.values(self.table, held) if among else ()
            return list(
                {each.label: each for each in map(partial(self._choice, item), found)}.values()
            )
        sections = sections_of(item)
        if sections and parameter.name == self.action.by and self.who.id:
            key = world.key_with(self.who.id)
            keys = [key] if key and key[0] in world.game.sections(sections) else []
            return [self._choice(item, world.get(key)) for key in keys]
        found = [*world.records(*sections), *_words(item)]
        return [self._choice(item, each) for each in found] if found or sections else None

    def _choice(self, item: Shape, value: Any) -> Candidate:
        world = self.table.world
        if isinstance(value, Record) and sections_of(item):
            section, name = key = key_of(value)
            held = value if isinstance(item, Named) else name
            return Candidate(name or section, world.id_of(key), held)
        label = name_of(value)
        if isinstance(item, Listed):
            return Candidate(label, label, value)
        given = value if isinstance(value, int) else label
        if isinstance(item, Named):
            return self._choice(item, world.get(world.locate(item.sections, label)))
        return Candidate(label, given, item.read(given, world.lookup))

    def taking(self, name: str, sheet: Record, chosen: Chosen | None = None) -> Chosen | None:
        """The sheet as one argument, if it can be that. After others that have been `chosen`, it
        must be among the values that the rule lists."""
        parameter, game = self.action.parameters[name], self.table.world.game
        if sheet.section not in game.sections(sections_of(parameter.item)):
            return None
        label, given, held = choice = self._choice(parameter.item, sheet)
        if name == self.action.by and self.who.id not in ("", given):
            return None
        listed = (
            self.choices(name, chosen) if chosen and (parameter.among or parameter.source) else None
        )
        if listed is not None and label not in (each.label for each in listed):
            return None
        return {name: Candidate(label, [given], (held,)) if parameter.many else choice}

    def _tried(self, chosen: Chosen) -> bool | str:
        """Whether the rule lets these through, or else the argument that it turns on."""
        self.tries -= 1
        parameters = self.action.parameters
        values = {name: _unchosen(name) for name, each in parameters.items() if each.required}
        values |= {name: choice.held for name, choice in chosen.items()}
        table: Table[Any] = Table(self.table.world, Probe(), self.table.rules)
        table.by_player = bool(self.who.id)
        function: Any = self.action.function
        try:
            function(table, **Bound(self.action, values).arguments)
        except _Needs as needs:
            return str(needs.args[0])
        except (Reached, Forbidden):
            pass  # What hangs on a secret may be tried.
        except TypeError:
            # Compiled code, such as str.join, checks a type without touching the value.
            if unchosen := next((name for name in values if name not in chosen), None):
                return unchosen
            raise
        except Refused as error:
            self.refusal = error.cause
            open_to_them = error.field in parameters and self.who.may_set(self.action, error.field)
            return error.field if open_to_them and error.field not in chosen else False
        return True

    def moves(self, chosen: Chosen, *, passed: bool = False) -> Iterator[Move]:
        """Each way to go on from some arguments, with those that it still needs."""
        parameters = self.action.parameters
        missing = [
            name for name, each in parameters.items() if each.required and name not in chosen
        ]
        if self.tries <= 0 or (verdict := passed or self._tried(chosen)) is False:
            return
        if verdict is True and not missing:
            yield chosen, []
            return
        name = missing[0] if verdict is True else str(verdict)
        name = self.first_needed(name, chosen)
        choices, found = self.choices(name, chosen), False
        ways = (self.moves({**chosen, name: c}, passed=verdict is True) for c in choices or ())
        for move in in_turn(ways):
            found = True
            yield move
        among = parameters[name].among
        unlisted = (among and among.or_new) or (
            is_group(parameters[name]) and choices and choices[1:]
        )
        if choices is None or (unlisted and not found):
            yield chosen, list(dict.fromkeys([*missing, name]))

    def first_needed(self, name: str, chosen: Chosen) -> str:
        """An argument that is read off a sheet comes after that sheet."""
        parameter, parameters = self.action.parameters[name], self.action.parameters
        earlier = list(parameters)[: list(parameters).index(name)]
        sheets = (
            n for n in earlier if parameters[n].required and isinstance(parameters[n].item, Named)
        )
        first = next((n for n in sheets if n not in chosen), name)
        return first if parameter.source or parameter.among else name

    def offers(self, start: Chosen) -> Iterator[Move]:
        """The moves, each also with every value of the options that are offered singly."""
        open_ = [
            n for n in self.action.offer if n not in start and self.who.may_set(self.action, n)
        ]
        return in_turn([self.moves(start), *(self._with(name, start) for name in open_)])

    def _with(self, name: str, chosen: Chosen) -> Iterator[Move]:
        first = self.first_needed(name, chosen)
        for choice in self.choices(first, chosen) or ():
            further = {**chosen, first: choice}
            yield from self.moves(further) if first == name else self._with(name, further)

    def label(self, chosen: Chosen) -> str:
        parameters = self.action.parameters
        parts = [
            str(p.field)
            if chosen[name].given is True
            else (f"{p.field} " if not p.positional else "") + chosen[name].label
            for name, p in parameters.items()
            if name in chosen and not (name == self.action.by and self.who.id)
        ]
        verb = self.action.name.replace("-", " ").capitalize()
        return f"{verb}: {', '.join(parts)}" if parts else verb


def in_turn(ways: Iterable[Iterator[T]]) -> Iterator[T]:
    """One from each in turn, so that a list that is cut short still has every first choice."""
    return (each for row in zip_longest(*ways) for each in row if each is not None)


def _words(shape: Shape) -> Iterable[Any]:
    match shape := bare(shape):
        case Choice():
            return shape.words
        case Flag():
            return [True]
        case Either():
            return [word for part in shape.shapes for word in _words(part)]
        case Number() if (
            shape.whole and shape.bounds.ge is not None and shape.bounds.le is not None
        ):
            span = range(int(shape.bounds.ge), int(shape.bounds.le) + 1)
            return span if len(span) <= _SMALL_RANGE else ()
    return ()


def sections_of(shape: Shape) -> Sequence[str]:
    """The sections whose sheets a value can name."""
    match shape := bare(shape):
        case Named():
            return shape.sections
        case Text() if shape.ref:
            return shape.ref.sections
        case Either():
            return [section for part in shape.shapes for section in sections_of(part)]
    return ()


def is_group(parameter: Parameter) -> bool:
    """One of several sheets may be refused alone, as one fighter is."""
    return parameter.many and parameter.positional and isinstance(parameter.item, Named)


class _UpToTheDice(Tape):
    """Stops at the first roll. The GM's number, such as a Difficulty, is taken at its lowest."""

    def draw(self, draw: Draw[Any], label: str, to: Audience = EVERYONE) -> NoReturn:
        raise Reached(label, draw.notation)

    def unanswered(self, question: Question, policy: Policy[Any] | None) -> Any:
        if question.who is None and question.kind == "number":
            return question.low
        raise Pause(question)


def first_roll(
    known: World, action: Action[..., Any], args: Mapping[str, Any]
) -> tuple[str, str] | None:
    """The label and dice of the roll that a move begins with, if what is known settles that."""
    table: Table[Any] = Table(known, _UpToTheDice())
    try:
        bind(action, args, table).run(table)
    except Reached as reached:
        return reached.args[0], reached.args[1]
    except (Refused, Pause):
        pass
    return None
