"""After the GM has loaded or edited records: filling in what was left out, and checking."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

from msgspec import structs

from dantian.engine import Character, HouseRules, Sheet, Table
from dantian.engine.effects.effect import Effect
from dantian.engine.effects.vocabulary import Names
from dantian.engine.effects_in_play.entering import (
    names_in,
    read_back,
    read_effects,
    remarks_on,
    vocabulary_of,
)
from dantian.engine.effects_in_play.holding import effects_in, with_effects
from dantian.engine.homebrew import Counter, Ongoing
from dantian.engine.move import Move
from dantian.engine.schema.shapes import each_fault, fields_of, refuse_all
from dantian.engine.sheets import Key, Record, Scene
from dantian.engine.tape import AUTO
from dantian.engine.world import World
from dantian.errors import Invalid, Refused
from dantian.names import fold, match
from dantian.store.suspended import all_waiting


def settle(
    table: Table[Any], before: World, keys: Iterable[Key], places: Mapping[Key, str] | None = None
) -> None:
    """Let each record fill in what was left out and check itself, sheets before states.

    Every mistake is refused at once, each at its record's place in a file if it has one.
    """
    game, table.rules = table.world.game, table.the(HouseRules)
    keys = sorted(keys, key=lambda key: (not key[1], key[0] in game.characters))
    faults, failed = list[Refused](), set[Key]()

    @contextmanager
    def at(key: Key) -> Iterator[None]:
        try:
            yield
        except Refused as error:
            named = f'{key[0]} "{key[1]}"' if key[1] else key[0]
            faults.extend(each_fault(error, (places or {}).get(key, named)))
            failed.add(key)

    names = cache(partial(names_in, table))
    for key in keys:
        if (record := table.read(key)) is not None:
            with at(key):
                old = before.get(table.world.renamed.get(key, key))
                if old != record:
                    record = _effects_read(table, record, old, names)
                    record = record.revised(table, old) if old else record
                table.save(_own_fields_settled(table, record).settle(table))
    # Only what is new is held to these, so that an old campaign can still be edited.
    for key in keys:
        new, old = table.read(key), before.get(table.world.renamed.get(key, key))
        if new and new != old and key not in failed:
            with at(key):
                _check_standing(table, new, old)
                if isinstance(new, Move):
                    from dantian.moves.checks import checked

                    table.save(checked(table, new))
            if table.narrating and (fresh := _new_effects(table, new, old)):
                told = remarks_on(table, new, names())
                read_back(table, (each for each in told if fresh & {each.words, *each.rules}))
    refuse_all(faults)
    _check_names(table, keys)


def _effects_read(
    table: Table[Any], record: Record, old: Record | None, names: Callable[[], Names]
) -> Record:
    if not _new_effects(table, record, old):
        return record
    had = set(effects_in(table, old)) if old else set[Effect]()
    read = partial(read_effects, vocabulary_of(table, record, names()), had=had)
    return with_effects(table.world.game.effect, fields_of(type(record)), record, read)


def _new_effects(table: Table[Any], record: Record, old: Record | None) -> set[str]:
    """The words, or else the rule, of each effect that a record did not have before."""
    new = set(effects_in(table, record))
    return {e.words or str(e) for e in (new.difference(effects_in(table, old)) if old else new)}


def settle_edit(table: Table[Any], before: World, keys: Sequence[Key]) -> None:
    """Check what an edit touched, fit everything else to it, and let play carry on."""
    world = table.world
    # Much can hang on a technique or a house rule; only the states hang on one character.
    narrow = all(isinstance(world.get(key), Character) for key in keys)
    table.rules, edited = table.the(HouseRules), set(keys)
    others = [key for key in world.every_key() if key not in edited and not (narrow and key[1])]
    for record in filter(None, map(table.read, others)):
        table.save(record.refit(table))
    settle(table, before, [*keys, *others])
    # An action that waits halfway through will carry play on by itself.
    if not any(held.start for held in all_waiting(world.rows).values()):
        world.game.after_edit(table)


def _own_fields_settled(table: Table[Any], record: Record) -> Record:
    if isinstance(record, Scene):
        return structs.replace(record, conditions=understood(table, record.conditions))
    if isinstance(record, Sheet) and record.counters:
        counters = {name: _counter(table, name, each) for name, each in record.counters.items()}
        record = structs.replace(record, counters=counters)
    if isinstance(record, Character) and record.ongoing:
        record = structs.replace(record, ongoing=understood(table, record.ongoing))
    return record


def understood(table: Table[Any], held: Iterable[Ongoing]) -> tuple[Ongoing, ...]:
    """With their durations spelled as they were understood."""
    span = table.world.game.effect.span
    return tuple(structs.replace(each, lasts=each.lasts and str(span(each.lasts))) for each in held)


def _counter(table: Table[Any], name: str, counter: Counter) -> Counter:
    if counter.max is not None and counter.value > counter.max:
        raise Invalid(f"{name} is {counter.value}, and its maximum is {counter.max}.")
    if counter.refills is None:
        return counter
    if counter.max is None:
        raise Invalid(f"{name} has no maximum to refill to. Give it a max.")
    period = table.world.game.effect.period(counter.refills.split()[-1])
    return structs.replace(counter, refills=period)


def _check_standing(table: Table[Any], new: Record, old: Record | None) -> None:
    if not isinstance(new, Character) or not new.standing:
        return
    had, topics = old.standing if isinstance(old, Character) else {}, new.question_topics(table)
    for topic, answer in new.standing.items() if topics is not None else ():
        if had.get(topic) != answer and topics is not None:
            answers = topics[match(topic, topics, "topic of a question", prefix=False)]
            if answers is not None and fold(answer) != AUTO:
                match(answer, answers, f"answer on {topic}")


def _check_names(table: Table[Any], keys: Sequence[Key]) -> None:
    """No two sheets of a kind go by one name, for the GM or for the players."""
    world, game = table.world, table.world.game
    edited = [sheet for key in keys if isinstance(sheet := world.get(key), Sheet)]
    disguised = world.aliased() or world.two_faced()
    for sections in {tuple(game.namesakes(sheet.section)) for sheet in edited}:
        names = [name for _, name in world.every_key(sections)]
        sheets = world.records(*sections) if disguised else ()
        known = [sheet.alias or sheet.name for sheet in sheets if not sheet.hidden]
        known += (face for s in sheets if isinstance(s, Character) for face in s.masks)
        for labels in (names, known):
            seen: set[str] = set()
            for label in labels:
                if fold(label) in seen:
                    who = "characters" if sections[0] in game.characters else sections[0]
                    raise Invalid(f'Two {who} are named "{label}". Give each its own name.')
                seen.add(fold(label))
