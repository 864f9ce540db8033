"""Which part of a sheet the heading of a column, or the label of a line, stands for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple
from unicodedata import normalize

from dantian.engine import Character, Game
from dantian.engine.move import Move
from dantian.engine.schema.fields import steps
from dantian.engine.schema.plain import plain
from dantian.engine.schema.shapes import (
    Choice,
    Fields,
    Keyed,
    Many,
    Number,
    Shape,
    Text,
    bare,
    fields_of,
    is_text,
)
from dantian.engine.world import World
from dantian.errors import Ambiguous, Unknown
from dantian.names import fold, listed, nearest, tidy
from dantian.sheets.importing import cells

_SLIP = 0.8
_WORD = re.compile(r"[^\W_]+")
_CALLED = ("", "character", "npc", "pc", "full")


class Spot(NamedTuple):
    """A place on a sheet, with whatever else its label said of the entry there."""

    path: tuple[str, ...]
    shape: Shape
    given: Mapping[str, str] = {}

    def __str__(self) -> str:
        given = "".join(f", with {field} {word}" for field, word in self.given.items())
        return ".".join(self.path) + given

    def inside(self, step: str) -> "Spot | None":
        """One of its fields or entries."""
        shape = bare(self.shape)
        if isinstance(shape, Fields):
            found = part_of(shape, step)
            return found and Spot((*self.path, *found.path), found.shape)
        if isinstance(shape, Keyed):
            key, given = cells.qualified(bare(shape.value), tidy(step))
            return Spot((*self.path, cells.chosen(shape.key, key) or key), shape.value, given)
        if isinstance(shape, Many) and cells.is_named(bare(shape.item)):
            name, given = cells.qualified(bare(shape.item), tidy(step))
            return Spot((*self.path, name), shape.item, given)
        return None


@lru_cache(maxsize=4096)
def words_of(label: str) -> str:
    """A label without case, order, punctuation, plurals or the two spellings of "defence"."""
    words = (re.sub("ies$", "y", word).removesuffix("s") for word in _WORD.findall(fold(label)))
    return " ".join(sorted(re.sub("ense$", "ence", word) for word in words))


def described(game: Game) -> list[str]:
    """The kinds of sheet that a page or a roster can be taken to hold. "Moves" there are a
    character's, so the campaign's own moves come in only when they are asked for."""
    return [section for section in game.sheets if section != Move.section]


def has_only_counters(shape: Fields) -> bool:
    return set(shape.struct.__struct_fields__) == set(Character.__struct_fields__)


def section_named(game: Game, label: str) -> str | None:
    wanted = words_of(label)
    return next((s for s in game.kinds if wanted in (words_of(s), words_of(game.noun(s)))), None)


def means_name(game: Game | None, label: str) -> bool:
    """Whether this heads a column of names: "Name", "Character" or "Wonder name"."""
    words = words_of(label[:80]).split()
    rest = " ".join(word for word in words if word != "name")
    noun = game is not None and section_named(game, rest) in described(game)
    return bool(words) and (rest in _CALLED or noun)


@cache
def _spots(shape: Fields) -> tuple[dict[str, list[Spot]], ...]:
    """By what they can be called: the struct's own fields, and then the parts of those."""
    own, parts = dict[str, list[Spot]](), dict[str, list[Spot]]()
    for field, held in shape.shapes.items():
        own.setdefault(words_of(field), []).append(Spot((field,), held))
        for key, inner in _fixed_parts(bare(held)):
            for label in (f"{field} {key}", key)[: 1 if held is not bare(held) else 2]:
                parts.setdefault(words_of(label), []).append(Spot((field, key), inner))
    return own, parts


def _fixed_parts(shape: Shape) -> Iterator[tuple[str, Shape]]:
    if isinstance(shape, Fields):
        yield from shape.shapes.items()
    elif isinstance(shape, Keyed) and isinstance(keys := bare(shape.key), Choice):
        # One value cannot fill an entry that needs two.
        simple = len(getattr(bare(shape.value), "required", ())) < 2
        yield from ((str(word), shape.value) for word in keys.words if simple)


def field_of(shape: Fields, label: str) -> Spot | None:
    """The field that a label names in full."""
    found = _spots(shape)[0].get(words_of(label), [])
    plural = fold(label).endswith("s")
    return min(found, key=lambda spot: spot.path[0].endswith("s") != plural, default=None)


def part_of(shape: Fields, label: str, texts: Sequence[str] = ()) -> Spot | None:
    """The field or part that a label names or abbreviates. The values settle a doubt."""
    return _in_full(shape, label, texts) or _abbreviated(shape, label, texts)


def _in_full(shape: Fields, label: str, texts: Sequence[str]) -> Spot | None:
    found = _spots(shape)[1].get(words_of(label), [])
    fitting = _fitting(found, texts) if found[1:] else found
    # A list of names takes any words, so it gives way to a key whose own notation they are in.
    exact = [spot for spot in fitting if texts and not isinstance(bare(spot.shape), Many)]
    return field_of(shape, label) or _only(label, exact or fitting or found)


def _abbreviated(shape: Fields, label: str, texts: Sequence[str]) -> Spot | None:
    if len(start := fold(label).rstrip(".:")) < cells.SHORTEST:
        return None
    every = {spot.path: spot for named in _spots(shape) for s in named.values() for spot in s}
    begun = [
        spot
        for path, spot in every.items()
        if path[-1].startswith(start) and spot in _called(shape, path[-1])
    ]
    fitting = _fitting(begun, texts)
    # "Str" is a plain number rather than a track that a number can stand for.
    simple = [spot for spot in fitting if not isinstance(bare(spot.shape), Fields | Keyed | Many)]
    return _only(label, simple or fitting)


def _called(shape: Fields, name: str) -> list[Spot]:
    return [spot for named in _spots(shape) for spot in named.get(words_of(name), ())]


def _fitting(spots: Sequence[Spot], texts: Sequence[str]) -> list[Spot]:
    def suits(shape: Shape, text: str) -> bool:
        inner = bare(shape)
        wordy = is_text(inner.item if isinstance(inner, Many) else inner)
        if cells.is_figure(text):
            return not wordy and (isinstance(inner, Number) or cells.fits(shape, text))
        return cells.fits(shape, text)

    return [spot for spot in spots if not texts or any(suits(spot.shape, t) for t in texts)]


def _only(label: str, spots: Sequence[Spot]) -> Spot | None:
    if spots[1:]:
        raise Ambiguous(f'"{label}" could be {listed(map(str, spots), "or")}. Write which.')
    return spots[0] if spots else None


class Labels:
    """The labels of one kind of record, in a campaign whose sheets show what entries there are."""

    def __init__(self, world: World, section: str) -> None:
        self.section = section
        self.shape = fields_of(world.game.kinds[section])
        self._world = world

    @cached_property
    def only_counters(self) -> bool:
        """Whether it is a character with no keys of a game's, whose numbers are all counters."""
        return has_only_counters(self.shape)

    def spot(self, label: str, texts: Sequence[str] = ()) -> Spot | None:
        """None if the label is the GM's own. One that looks like a slip is refused."""
        label = tidy(normalize("NFKC", label)).strip(":* ")
        if not words_of(label):
            return None
        # "Anam by aspect" is the field in its long form.
        long = field_of(self.shape, fold(label).partition(" by ")[0])
        spot = (
            (long if long and isinstance(bare(long.shape), Keyed) else None)
            or _in_full(self.shape, label, texts)
            or self._by_path(label)
            or self._entry(label)
            or (None if self.only_counters else _abbreviated(self.shape, label, texts))
        )
        if spot is None and not self.only_counters:
            self._refuse_slip(label, texts)
        return spot

    def knows(self, label: str, texts: Sequence[str] = ()) -> bool:
        with suppress(Ambiguous, Unknown):
            return self.spot(label, texts) is not None
        return False

    def _by_path(self, label: str) -> Spot | None:
        first, *rest = steps(re.sub(r"^([\w ]+?)(?::| /) ?", r"\1.", label))
        spot = field_of(self.shape, first)
        for step in rest:
            spot = spot and spot.inside(step)
        return spot

    def _entry(self, label: str) -> Spot | None:
        """An entry of one of the tables: "Stealth (Dex)", or one that the campaign knows."""
        tables = [Spot((field,), shape) for field, shape in self._tables.items()]
        spots = [spot for table in tables if (spot := table.inside(label))]
        needed = [s for s in spots if s.given.keys() & getattr(bare(s.shape), "required", ())]
        known = [
            spot._replace(path=(spot.path[0], entry[0]))
            for spot in spots
            if (entry := self.entries[spot.path[0]].get(fold(spot.path[1])))
        ]
        # What was once kept as the GM's own gives way to what the rules know.
        ruled = [spot for spot in known if spot.path[0] != "about"]
        return _only(label, needed) or next(iter(ruled or known), None)

    @cached_property
    def _tables(self) -> dict[str, Keyed]:
        shapes = self.shape.shapes.items()
        return {f: s for f, s in shapes if isinstance(s, Keyed) and isinstance(s.key, Text)}

    @cached_property
    def entries(self) -> dict[str, dict[str, tuple[str, Any]]]:
        """For each table, the entries that sheets have or could have, with one's value."""
        world, found = self._world, dict[str, dict[str, tuple[str, Any]]]()
        for field, shape in self._tables.items():
            ref = shape.key.ref if isinstance(shape.key, Text) else None
            keys = world.every_key(ref.sections) if ref else ()
            found[field] = {fold(name): (name, None) for _, name in keys}
            for record in world.records(self.section):
                for key, held in getattr(record, field).items():
                    if fold(key) not in found[field]:
                        found[field][fold(key)] = key, plain(held, exact=True)
        return found

    def _refuse_slip(self, label: str, texts: Sequence[str]) -> None:
        spots = (spot for named in _spots(self.shape) for each in named.values() for spot in each)
        alike = {s.path[-1]: s for s in spots if s.path[-1][0] == fold(label)[0]}
        guess = nearest(label, alike, _SLIP)
        if (
            guess
            and guess != fold(label)
            and abs(len(guess) - len(label)) < 2
            and _fitting([alike[guess]], texts)
        ):
            raise Unknown(
                f'There is no key "{label}". Did you mean "{guess}"? '
                f'If it is your own, call it "about.{label}".',
                guess,
            )
