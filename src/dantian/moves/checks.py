"""Checking a move as it is saved, so that nothing can go wrong once its dice are rolled."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from math import inf
from typing import Any, NamedTuple

from msgspec import structs

from dantian.dice.language import Expression, parse
from dantian.dice.language.tree import Chain
from dantian.engine import Character, Table
from dantian.engine.effects.conditions import Against, saved_condition
from dantian.engine.effects.topics import EffectTopics
from dantian.engine.effects_in_play.entering import vocabulary_of
from dantian.engine.move import Move, Outcome
from dantian.engine.schema.fields import assign
from dantian.engine.schema.plain import plain
from dantian.engine.schema.shapes import fields_of
from dantian.errors import Invalid, Refused
from dantian.moves.bands import OTHERWISE, Band, band_of, check_bands
from dantian.moves.rolls import VERDICTS, has_target, spelled_out
from dantian.moves.values import (
    TOTAL,
    Edit,
    filled,
    meanings,
    no_such,
    number_at,
    path_of,
    sheet_values,
    whose,
)
from dantian.names import CITED, fold
from dantian.reading.condition import clauses
from dantian.reading.conditions import Stock, read_condition, read_tests
from dantian.reading.scenes import InScene
from dantian.reading.words import Words

_MOST_IN_A_ROW = 20


class Needs(NamedTuple):
    actor: bool
    target: bool


def chain(table: Table[Any], move: Move, before: Sequence[str] = ()) -> Iterator[Move]:
    """A move and all that can follow it, each once. A circle is refused."""
    seen: set[str] = set()

    def walk(move: Move, path: list[str]) -> Iterator[Move]:
        if move.name in path:
            raise Invalid(
                f"These moves go round in a circle: {', then '.join([*path, move.name])}."
            )
        if len(path) >= _MOST_IN_A_ROW:
            raise Invalid(f"At most {_MOST_IN_A_ROW} moves can follow one another.")
        if move.name not in seen:
            yield move
            for name in dict.fromkeys(each.then for each in move.outcomes if each.then):
                yield from walk(table.get(Move, name), [*path, move.name])
            seen.add(move.name)

    return walk(move, list(before))


def needs(move: Move) -> Needs:
    """Whose sheets a move itself reads or changes."""
    owners = {of_target for of_target, _ in sheet_values(move)}
    tests = [*saved_condition(move.when).tests()] if move.when else []
    owners |= {isinstance(test, Against) for test in tests if not isinstance(test, InScene)}
    return Needs(bool(owners), True in owners)


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except Refused as error:
        raise error.within(place) from None


def checked(table: Table[Any], move: Move) -> Move:
    """The move with its totals and its condition spelled as they were understood."""
    if not move.outcomes:
        raise Invalid("A move needs an outcome.").within("outcomes")
    move = numbered(spelled_out(move))
    outcomes, characters = [], table.all(Character)
    for number, outcome in enumerate(move.outcomes, 1):
        with _at(f"outcome {number}"):
            outcomes.append(structs.replace(outcome, on=_spelled(outcome, move)))
            for text in outcome.do:
                _check_edit(table, move, Edit.read(text), characters)
    with _at("cost"):
        _check_costs(table, move, characters)
    with _at("roll"):
        reach = _reach(table, move, characters)
    with _at("outcomes"):
        check_bands([outcome.on for outcome in outcomes], reach)
        following = list(chain(table, move))
    with _at("when"):
        move = structs.replace(move, outcomes=tuple(outcomes), when=_condition(table, move.when))
    has_actor = any(needs(each).actor for each in (move, *following[1:]))
    return structs.replace(move, open=has_actor if move.open is None else move.open)


def numbered(move: Move) -> Move:
    """A bare list of outcomes is a table with a row for each face, and a table needs no roll."""
    if move.outcomes[1:] and not any(outcome.on for outcome in move.outcomes):
        rows = (structs.replace(each, on=str(n)) for n, each in enumerate(move.outcomes, 1))
        move = structs.replace(move, outcomes=tuple(rows))
    if move.roll or not move.outcomes[1:]:
        return move
    bands = [band for band in map(band_of, (each.on for each in move.outcomes)) if band]
    if (
        not bands
        or min(band.low for band in bands) != 1
        or (sides := max(b.high for b in bands)) == inf
    ):
        raise Invalid("Its rows do not run from 1, so say what is rolled.").within("roll")
    return structs.replace(move, roll=f"1d{sides:.0f}")


def _spelled(outcome: Outcome, move: Move) -> str:
    if fold(outcome.on) in VERDICTS:
        if has_target(move.roll):
            return fold(outcome.on)
        such = '"1d20 vs 12" or "1d100 <= Lockpicking"'
        raise Invalid(f'"{outcome.on}" needs a roll with a number to reach, such as {such}.')
    band = band_of(outcome.on)
    return str(band) if band else OTHERWISE


def _check_costs(table: Table[Any], move: Move, characters: list[Character]) -> None:
    taken = set()
    for edit in map(Edit.read, move.cost):
        amount = _check_edit(table, move, edit, characters)
        if edit.operator != "-=" and not (amount and edit.operator == "+="):
            raise Invalid('Write a cost like "supply -= 1", or like "stress += 1".')
        cites_total = any(fold(name) == TOTAL for name in CITED.findall(edit.value))
        if amount and (amount.root.span.dice or cites_total):
            raise Invalid("A cost is paid before the dice, and so cannot be rolled.")
        what = edit.name if amount else edit.value
        if (edit.of_target, fold(what)) in taken:
            raise Invalid(f"It takes {what} twice. Give each cost once.")
        taken.add((edit.of_target, fold(what)))


def _expression(
    table: Table[Any], move: Move, text: str, characters: list[Character]
) -> Expression:
    """An expression with a stand-in for each number that it cites, all of which must exist."""
    for cited in CITED.findall(text):
        for _, name in meanings(cited, move.blanks):
            paths = ((who, path_of(table, who, name)) for who in characters)
            if all(not path or number_at(table, who, path) is None for who, path in paths):
                raise no_such(name, characters)
    expression = parse(filled(text, lambda _: 2))
    if expression.repeat or not expression.root.span.whole:
        raise Invalid(f'"{text}" must give one whole number. Use floor(), ceil() or round().')
    return expression


def _reach(table: Table[Any], move: Move, characters: list[Character]) -> Band:
    """The totals that need an outcome. Sheets change, so a roll that reads one can come to any."""
    if any(fold(whose(name)[1]) == TOTAL for name in CITED.findall(move.roll)):
        raise Invalid("The total is known only after the roll.")
    roll = _expression(table, move, move.roll or "0", characters)
    others = [_expression(table, move, text, characters) for text in move.beats]
    if others and any(each.target for each in (roll, *others)):
        raise Invalid('Give rolls to beat or "vs", and not both.')
    if others:
        return Band(0, len(others))
    span = (Chain(roll.root, (("-", roll.target),)) if roll.target else roll.root).span
    if roll.target and roll.sign == "=":
        raise Invalid('Outcomes go by the margin, so write "vs" or "vs <=".')
    if CITED.search(move.roll) or roll.sign != ">=":
        return Band(-inf, inf)
    return Band(float(span.low), inf if span.work > span.dice else float(span.high))


def _check_edit(
    table: Table[Any], move: Move, edit: Edit, characters: list[Character]
) -> Expression | None:
    """Gives the amount, if it changes a number."""
    amount = None
    for _, name in meanings(edit.name, move.blanks):
        found = ((who, path_of(table, who, name)) for who in characters)
        who, path = next(((who, path) for who, path in found if path), (None, None))
        if who is None or path is None:
            raise no_such(name, characters)
        if number_at(table, who, path) is not None:
            amount, value = _expression(table, move, edit.value, characters), "0"
        else:
            value = edit.value
        # What is taken off a list may be there by then.
        operator = "+=" if edit.operator == "-=" else edit.operator
        values, shape = plain(who, exact=True), fields_of(type(who))
        assign(values, shape, f"{path}{operator}{value}")
        if value != "0" and edit.operator != "-=":
            shape.read({**values, **_without_namesakes(values, path)}, table.world.lookup)
    return amount


def _without_namesakes(values: dict[str, Any], path: str) -> dict[str, Any]:
    """Only the new entry of a list, since a sheet may have one of that name just now."""
    held = values.get(path)
    return {path: held[-1:]} if isinstance(held, list) else {}


def _condition(table: Table[Any], text: str) -> str:
    if not text:
        return ""
    vocabulary = vocabulary_of(table, None)
    counters = (fold(name) for who in table.all(Character) for name in who.counters)
    stocks = {name: Stock(name, drains=True) for name in counters} | dict(vocabulary.stocks)
    topics = EffectTopics(replace(vocabulary, stocks=stocks, any_stock=False), terse=True)
    words = Words(text)
    condition = read_condition(words, topics)
    if not words.done:
        words.back(0)
        condition = read_tests(words, topics)
    return clauses(words.reading(condition, stocks).sure('Write it like "supply at least 1".'))
