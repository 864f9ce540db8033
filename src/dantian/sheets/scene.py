"""Conditions and effects that the GM lays: on the whole scene, or on one character."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

from dantian.engine import EVERYONE, GM, Among, Character, From, Name, Table, action, entered, lay
from dantian.engine.effects_in_play.holding import effects_in
from dantian.engine.homebrew import Ongoing
from dantian.engine.lists import entry_named, without_entry
from dantian.engine.schema.marks import Worded
from dantian.engine.sheets import Record, Scene
from dantian.errors import Invalid, Unknown, Way
from dantian.names import listed, slip_for
from dantian.reading.names import singular
from dantian.reading.scenes import scene_word
from dantian.sheets.settling import understood
from dantian.store.suspended import all_waiting


def _phrasebook(table: Table[Any], sheets: Mapping[str, Sequence[Any]]) -> Any:
    from dantian.engine.effects_in_play.phrasebook import argument_book

    return argument_book(table, sheets)


EffectTexts = Annotated[tuple[str, ...], Worded(_phrasebook)]
"""An argument of effects that the action reads for itself."""


def awaited(table: Table[Any], given: object = None) -> list[str]:
    """The words of the scene that some effect in the campaign waits for."""
    effects = (
        each for record in table.world.records(Record.section) for each in effects_in(table, record)
    )
    return list(dict.fromkeys(w for each in effects for w in each.scenes if w not in each.doings))


def _holding(table: Table[Any], given: object) -> list[str]:
    return [condition.name for condition in table.the(Scene).conditions]


@action(offer=["words", "end"])
def scene(
    table: Table[Any],
    words: Annotated[tuple[Name, ...], Among(awaited)] = (),
    *,
    effect: EffectTexts = (),
    for_: str = "",
    end: Annotated[tuple[str, ...], Among(_holding)] = (),
) -> None:
    """Set conditions that hold for everyone, such as night or fog, until they end or expire.

    Args:
        words: The conditions. An effect "at night" counts while the scene has the word night.
        effect: What the last of them does to everyone's rolls.
        for_: How long they last, such as "3 rounds".
        end: A condition that is over.

    Example:
        night
        fog --effect "-3 dice" --for "2 weeks"
        --end night
    """
    now = table.the(Scene)
    if not words and (effect or for_ or not end):
        holds = listed(map(str, now.conditions))
        raise Invalid(f"Name a condition, such as night. What holds now: {holds}.", field="words")
    table.title("The scene")
    with _changing(table, table.all(Character)):
        for text in end:
            held = table.the(Scene).conditions
            alike = (each for each in held if scene_word(each.name) == scene_word(text))
            ended = next(alike, None) or entry_named(held, text, "condition of the scene")
            table.drop(now, Scene.conditions, ended)
            table.say(ended.ending(), to=GM if ended.name in now.unseen else EVERYONE)
        named = [part.strip() for word in words for part in word.split(",") if part.strip()]
        for word in named:
            _begin(table, word, effect if word == named[-1] else (), for_)
    if table.narrating and all(block.to == GM for block in table.blocks):
        table.confide(GM)


def _begin(table: Table[Any], word: str, own: tuple[str, ...], lasts: str) -> None:
    guess = None if own else slip_for(scene_word(word), awaited(table))
    if guess and singular(guess) != singular(scene_word(word)):
        raise Unknown(f'No effect waits for "{word}". Did you mean "{guess}"?', guess)
    # "Night time" takes the place of "night", and is no second condition.
    word = next(
        (name for name in _holding(table, None) if scene_word(name) == scene_word(word)), word
    )
    effects = entered(table, own, None, word)
    spelled = tuple(each.spelling for each in effects)
    (condition,) = understood(table, [Ongoing(name=word, effects=spelled, lasts=lasts)])
    if limited := next((each for each in effects if each.uses), None):
        raise Invalid(f'No one can invoke the scene, so "{limited}" could never count.')
    now = table.put(table.the(Scene), Scene.conditions, condition)
    if not table.secret:
        table.update(now, unseen=without_entry(now.unseen, word))
    table.say(f"Now: {condition}.")


@contextmanager
def _changing(table: Table[Any], characters: Sequence[Character]) -> Iterator[None]:
    """An effect that comes or goes can move a limit, such as the boxes of a stress track."""
    with table.world.game.shifting(table, characters):
        yield
    for character in characters:
        table.save(table.fresh(character).refit(table))
    if not any(held.start for held in all_waiting(table.world.rows).values()):
        table.world.game.after_edit(table)


@action(title="An effect on {who}", private="who", party="who")
def effect(
    table: Table[Any],
    who: Character,
    name: Annotated[Name, From("ongoing")],
    effects: EffectTexts = (),
    *,
    end: bool = False,
) -> None:
    """Lay effects on someone, until their duration runs out or you end them.

    Args:
        who: Who bears them, or "party".
        name: Their cause, such as Blessed.
        effects: What they do.
        end: Take them off.

    Example:
        party Blessed "+2 dice for 2 weeks"
        party Blessed --end
    """
    if end == bool(effects):
        raise Invalid("Give the effects, or else end them.", Way("take them off", "end"))
    with _changing(table, [who]):
        if end:
            ended = entry_named(who.ongoing, name, "ongoing effect")
            table.drop(who, Character.ongoing, ended)
            table.confide(GM if ended.name in who.unseen else EVERYONE)
            table.say(ended.ending(f" on {who.name}"))
        else:
            lay(table, who, name, entered(table, effects, who, name))
