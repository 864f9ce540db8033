"""Goals as pick-lists, and a goal as it is read before any plan is run."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, get_args

from msgspec import structs

from dantian.chance.bars import field_words
from dantian.engine import Character, HouseRules
from dantian.engine.schema.plain import by_name, plain
from dantian.engine.sheets import Key
from dantian.errors import Invalid
from dantian.reading.condition import Condition, Sign, joined
from dantian.reading.numbers import written
from dantian.reading.picking import (
    Blank,
    Kind,
    Menu,
    Phrasebook,
    Picks,
    Readback,
    Values,
    named,
)
from dantian.seat.studies.goals import Goal, Test, is_number, plainly
from dantian.seat.studies.lines import Stage
from dantian.seat.studies.watch import Watch

_FLAGS = {"true": "yes", "false": "no"}


class GoalBook(Phrasebook):
    noun = "a goal"
    several = False

    def __init__(self, stage: Stage) -> None:
        self._stage, self._reader = stage, stage.reader(())

    def _goal(self, text: str) -> Goal:
        if (goal := self._reader.goal(text)) is None:
            raise Invalid("The goal is empty.")
        return goal

    def understand(self, passage: str) -> Readback:
        met = (goal := self._goal(passage)).met(self._stage.world)
        return Readback([str(goal)], remark="It is met already." if met else "")

    def read(self, passage: str) -> Readback:
        read = super().read(passage)
        later = "A name that only the plan makes is read when the plan is run."
        return structs.replace(read, remark=later) if read.unread else read

    def picks(self, passage: str) -> Picks:
        if not (passage := self.readable(passage)):
            return Picks()
        goal = self._goal(passage)
        about = {"whose": [_called(goal.tests[0].watch.key)]}
        return Picks(about, [self.menu(about).clause(None, goal.condition)])

    def write(self, picks: Picks, passage: str) -> str:
        menu = self.menu(picks.about)
        condition = joined("and", (menu.made(clause)[1] for clause in picks.clauses))
        return str(Goal(plainly(condition))) if condition else ""

    def menu(self, about: Values) -> Menu:
        world, hero = self._stage.world, self._stage.hero()
        keys = [key for key in world.every_key() if key[0] != HouseRules.section]
        keys.sort(key=lambda key: key[0] not in world.game.characters)
        sheets = {_called(key): key for key in keys}
        whose = Blank("whose", "Values of", options=named(sheets), usual=_called(hero or keys[0]))
        held = dict(self._values(sheets["".join(whose.texts(about)) or whose.usual]))
        numbers = [name for name, value in held.items() if is_number(value)]
        flags = [name for name, value in held.items() if isinstance(value, bool)]
        words = [name for name, value in held.items() if isinstance(value, str | list)]
        return Menu((), [self._number(numbers), self._flag(flags), self._word(words)], [whose])

    def _values(self, key: Key) -> Iterator[tuple[str, Any]]:
        """The game's own come before those that every sheet has."""
        fields = plain(self._stage.eye.fields(self._stage.world, key))
        for field in sorted(fields, key=lambda field: field in Character.__struct_fields__):
            for path, held in _leaves(fields[field]):
                yield field_words(str(Watch(key, field, ".".join(path)))), held

    def _number(self, names: list[str]) -> Kind:
        def make(value: str, sign: str, number: Fraction) -> Condition:
            return self._goal(f"{value} is {sign} {written(number)}").condition

        def parts(test: Test) -> dict[str, Any] | None:
            found = {"value": test.value, "sign": test.sign, "number": test.number}
            return None if test.number is None else found

        sign = Blank("sign", "Is", options=named(get_args(Sign)), usual="at least")
        return Kind(
            "a number", [_value(names), sign, Blank("number", "Number", "number")], make, parts
        )

    def _flag(self, names: list[str]) -> Kind:
        def make(value: str, wanted: str) -> Condition:
            return self._goal(f"{value} is {wanted}").condition

        def parts(test: Test) -> dict[str, Any] | None:
            return {"value": test.value, "wanted": test.wanted} if test.wanted in _FLAGS else None

        wanted = Blank("wanted", "Is", options=_FLAGS, usual="true")
        return Kind("a yes or no", [_value(names), wanted], make, parts)

    def _word(self, names: list[str]) -> Kind:
        def make(value: str, test: str, word: str) -> Condition:
            return self._goal(f'{value} {test} "{word}"').condition

        def parts(test: Test) -> dict[str, Any]:
            sign = "is" if test.sign == "exactly" else "is not"
            return {"value": test.value, "test": sign, "word": test.wanted}

        test = Blank("test", "Test", options={"is": "is or has", "is not": "lacks"}, usual="is")
        return Kind(
            "a word or a name",
            [_value(names), test, Blank("word", "Word", other=True)],
            make,
            parts,
        )


def _value(names: list[str]) -> Blank:
    """Each is listed without its sheet's name."""
    options = {name: name.rpartition(": ")[2] for name in names}
    return Blank("value", "Value", options=options, other=True)


def _called(key: Key) -> str:
    return key[1] or key[0]


def _leaves(value: Any, *path: str) -> Iterator[tuple[tuple[str, ...], Any]]:
    if not isinstance(value, dict):
        yield path, value
    for name, held in (by_name(value) or {}).items():
        yield from _leaves(held, *path, f'"{name}"' if "." in name else name)
