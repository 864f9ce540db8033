"""What the labels and headings of a page can mean on one kind of sheet."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, NamedTuple

from dantian.engine import Game, Sheet
from dantian.engine.homebrew import Counter, Ongoing
from dantian.engine.schema.shapes import (
    Choice,
    Either,
    Expanded,
    Fields,
    Keyed,
    Many,
    Number,
    Shape,
    Text,
    bare,
    fields_of,
)
from dantian.names import nearest
from dantian.reading.spans import FILLER
from dantian.reading.wording import Wording
from dantian.reading.words import Phrases, Words, phrases
from dantian.sheets.importing import cells
from dantian.sheets.importing.forms import Form, flat_shapes, is_prose, spellings
from dantian.sheets.importing.labels import Spot, described, has_only_counters
from dantian.sheets.importing.values import choices

_ALL_SHEETS = {
    "stores|storage|stash|kit|things|stuff": "inventory",
    "equipment|gear|item|items|belongings|possessions|loot|bag|pack|carrying": "inventory",
}
_COMMON: Mapping[type, Wording] = {
    Counter: Wording(
        bare=("value",), maxima={"value": "max"}, forms={"refills each {refills}": {}}
    ),
    Ongoing: Wording(forms={"for {lasts}": {}}),
}
_BEFORE = phrases(
    "current|cur|known|unspent|learned|base|core|main|my|his|her|their|the|trained|active|key"
)
_AFTER = phrases(
    "known|learned|list|owned|held|score|scores|on hand|carried|track|tracks|trained|mastered"
)
_NOW = ("current", "now", "held", "base")
_SLIP = 0.85
_PLAIN = Wording()


class Across(NamedTuple):
    """One key of several tables, as "Fire" is of both Ki and Charge."""

    key: str


class Sheets(NamedTuple):
    """A list of sheets of their own."""

    section: str


Topic = Spot | Across | Sheets


def referred(game: Game, shape: Shape) -> str | None:
    """The kind of sheet that each entry of a list or table names."""
    inner = bare(shape)
    name = (
        inner.key if isinstance(inner, Keyed) else inner.item if isinstance(inner, Many) else None
    )
    if isinstance(name, Text) and name.ref and not name.ref.loose:
        section, *others = game.sections(name.ref.sections)
        described = not others and section not in game.characters
        return section if described else None
    return None


def entry_struct(shape: Shape) -> Fields | None:
    """The struct of each entry of a list or table, or of the field itself."""
    inner = bare(shape)
    inner = (
        inner.value
        if isinstance(inner, Keyed)
        else inner.item
        if isinstance(inner, Many)
        else inner
    )
    ways = inner.shapes if isinstance(inner, Either) else (inner,)
    return next((way for way in map(bare, ways) if isinstance(way, Fields)), None)


def is_group(shape: Shape) -> bool:
    """Whether its parts have fixed names, as attributes do."""
    inner = bare(shape)
    if isinstance(inner, Keyed):
        return isinstance(bare(inner.key), Choice)
    plain = isinstance(inner, Fields) and not hasattr(inner.struct, "shorthand")
    return plain and not cells.is_named(inner)


class Vocabulary:
    def __init__(self, game: Game, section: str) -> None:
        self.game, self.section = game, section
        self.kind = game.sheets[section]
        self.shape = fields_of(self.kind)
        self.wording = self.kind.wording.get("", _PLAIN)
        self.only_counters = has_only_counters(self.shape)
        self.within = cache(self._within)
        self.entry_form = cache(self._entry_form)
        self.value_form = cache(self._value_form)

    def spot(self, path: str) -> Spot:
        """The place at a dotted path, with whatever is given: "arts kind=striker"."""
        dotted, *given = path.split(" ")
        spot = Spot((), self.shape)
        for step in dotted.split("."):
            inner = bare(spot.shape)
            held = inner.shapes[step] if isinstance(inner, Fields) else getattr(inner, "value")  # noqa: B009
            spot = Spot((*spot.path, step), held)
        return spot._replace(given=dict(pair.split("=") for pair in given))

    def is_list(self, spot: Spot) -> bool:
        """Whether each entry has a name of the GM's own, and perhaps details."""
        inner = bare(spot.shape)
        if isinstance(inner, Many):
            return bool(entry_struct(inner) or referred(self.game, inner))
        if isinstance(inner, Keyed) and not is_group(inner):
            figure = isinstance(spot.shape, Expanded) and not referred(self.game, inner)
            return spot.path != ("about",) and not figure
        return cells.is_named(inner)

    def has_rows(self, topic: Topic) -> bool:
        """Whether it has entries or parts, and not one value."""
        if not isinstance(topic, Spot) or topic.path == ("about",):
            return True
        return self.is_list(topic) or is_group(topic.shape)

    def holds(self, text: str) -> bool:
        """Whether the text is the heading of one of this sheet's own lists."""
        return any(isinstance(t, Spot) and self.is_list(t) for t in self.heading(text) or ())

    def _parts(self, field: str) -> Iterator[tuple[str, Spot]]:
        inner = bare(self.shape.shapes[field])
        if isinstance(inner, Keyed) and isinstance(keys := bare(inner.key), Choice):
            names = choices(keys).names.items()
            yield from ((name, Spot((field, key), inner.value)) for name, key in names)
        elif isinstance(inner, Fields) and is_group(inner):
            for key, held in inner.shapes.items():
                starts = () if is_prose(held) else (key[:3], key[:4])
                names_ = {*spellings(key), *starts}
                yield from ((name, Spot((field, key), held)) for name in names_)

    def _within(self, topic: tuple[str, ...] | Across) -> Phrases[Spot]:
        """The labels that mean something more under a heading."""
        if not isinstance(topic, Across):
            return Phrases(names=dict(self._parts(topic[0])) if len(topic) == 1 else {})
        spots = [s for f in self.shape.shapes for _, s in self._parts(f) if s.path[1] == topic.key]
        own = {p: k.split(".")[0] for p, k in self.wording.labels.items() if "." not in k}
        by_field = {spot.path[0]: spot for spot in spots}
        names = {name: spot for field, spot in by_field.items() for name in _field_names(field)}
        return Phrases({p: by_field[f] for p, f in own.items() if f in by_field}, names)

    @cached_property
    def labels(self) -> Phrases[Topic]:
        game, fields = self.game, [f for f in self.shape.shapes if f != "name"]
        names: dict[str, Topic] = {}
        for section in described(game) if self.section in game.characters else ():
            names |= {section.replace("_", " "): Sheets(section)}
        holders: dict[str, list[Spot]] = {}
        for field in fields:
            for name, spot in self._parts(field):
                if len(getattr(entry_struct(spot.shape), "required", ())) < 2:
                    holders.setdefault(name, []).append(spot)
                    both = (f"{f} {name}|{name} {f}".split("|") for f in _field_names(field))
                    names |= {label: spot for pair in both for label in pair}
        for name, spots in holders.items():
            plain = [spot for spot in spots if spot.shape is bare(spot.shape)]
            if plain and self.shape.shapes[plain[0].path[0]] is bare(
                self.shape.shapes[plain[0].path[0]]
            ):
                names[name] = Across(spots[0].path[1]) if spots[1:] else spots[0]
        for exact in (False, True):
            for field in fields:
                spot = Spot((field,), self.shape.shapes[field])
                own = [field.replace("_", " ")] if exact else _field_names(field)
                names |= dict.fromkeys(own, spot)
        worded: dict[str, Topic] = {
            pattern: self.spot(path)
            for pattern, path in (_ALL_SHEETS | dict(self.wording.labels)).items()
        }
        theirs = Phrases(dict.fromkeys(self.wording.labels, True))
        return Phrases(worded, {name: t for name, t in names.items() if name not in theirs})

    def take_label(self, words: Words, under: Topic | None = None) -> Topic | None:
        """The label that comes next. Under a heading, that heading's own parts come first."""
        start, found = words.at, None
        tables: list[Phrases[Any]] = [self.labels]
        if isinstance(under, Spot | Across):
            tables.insert(0, self.within(under.path if isinstance(under, Spot) else under))
        if not any(map(words.length, tables)):
            words.skip(_BEFORE)
        if any(map(words.length, tables)):
            found = words.take(max(tables, key=words.length), "label")
            if words.key() == "(" and words.key(2) == ")" and words.key(1) in _NOW:
                words.use(3, FILLER)
            if not words.length(self.labels):
                words.skip(_AFTER)
        else:
            words.back(start)
        return found

    def slip_for(self, label: str, under: Topic | None) -> Spot | None:
        """The part that a misspelt label means, under a heading whose parts are all known."""
        parts = self.within(under.path).names if isinstance(under, Spot) else {}
        meant = nearest(label, [name for name in parts if len(name) > 4], _SLIP)
        return parts[meant] if meant else None

    def heading(self, text: str, *, loosely: bool = False) -> list[Topic] | None:
        """What a heading names, if all of its words are labels: "Pills and Elixirs".

        `loosely` passes over any other words.
        """
        words, topics = Words(text), list[Topic]()
        while not words.done:
            if topic := self.take_label(words):
                topics += [topic] if topic not in topics else []
            elif loosely:
                words.use(1, FILLER)
            elif not words.take(_BETWEEN, FILLER):
                return None
        return topics or None

    # Forms

    def wording_of(self, field: str) -> Wording:
        struct = entry_struct(self.shape.shapes[field])
        return self.kind.wording.get(field) or _COMMON.get(
            struct.struct if struct else object, _PLAIN
        )

    @cached_property
    def own_shapes(self) -> dict[str, Shape]:
        """The keys that this kind of sheet has and others lack."""
        shapes = flat_shapes(self.shape)
        return {k: s for k, s in shapes.items() if k.split(".")[0] not in Sheet.__struct_fields__}

    @cached_property
    def form(self) -> Form:
        """For a line that says several things of the sheet itself."""
        shapes = {k: s for k, s in self.own_shapes.items() if not self.is_list(self.spot(k))}
        if self.section not in self.game.characters:
            shapes = self.own_shapes
        labels = {p: k for p, k in self.wording.labels.items() if k in shapes}
        parts = {
            name.replace("_", " "): ".".join(spot.path)
            for name, spot in self.labels.names.items()
            if isinstance(spot, Spot) and ".".join(spot.path) in shapes and spot.path[1:]
        }
        wording = replace(self.wording, labels=parts | labels)
        return Form(shapes, wording, tuple(self.shape.required))

    def _value_form(self, path: tuple[str, ...], shape: Shape) -> Form:
        """For what stands after one label. Its key is "value", or else its struct's own keys."""
        struct = entry_struct(shape) if not isinstance(bare(shape), Keyed | Many) else None
        wording = self.kind.wording.get(path[0], _PLAIN)
        filler = " | ".join(
            filter(
                None,
                (
                    wording.filler,
                    "point|points|pts|unit|units|dice|dices|die|d|st|nd|rd|th",
                    *_field_names(path[0]),
                ),
            )
        )
        shapes = {"value": shape} if not struct or isinstance(bare(shape), Either) else {}
        shapes |= flat_shapes(struct) if struct else {}
        return Form(
            shapes, replace(wording, filler=filler), (*(struct.required if struct else ()), "value")
        )

    def _entry_form(self, field: str) -> Form:
        """For an entry of a list: its own keys, and those of the sheet that it names."""
        shape, wording = self.shape.shapes[field], self.wording_of(field)
        struct, inner = entry_struct(shape), bare(shape)
        shapes = flat_shapes(struct) if struct else {}
        unlabelled = tuple(struct.required) if struct else ()
        if isinstance(inner, Keyed) and not struct:
            counts = isinstance(bare(inner.value), Number) and "count" not in wording.bare
            key = "count" if counts and not wording.bare else "value"
            shapes, unlabelled = {key: inner.value}, (key,)
        if section := referred(self.game, shape):
            other = vocabulary(self.game, section)
            needed = {k: s for k, s in other.own_shapes.items() if k in other.shape.required}
            shapes = other.own_shapes | shapes | needed
            unlabelled = (*unlabelled, *other.shape.required)
            wording = _both(wording, other.wording)
        # A struct's parts are read one by one, so that they can stand on several lines.
        shapes = {k: s for k, s in shapes.items() if not any(o.startswith(f"{k}.") for o in shapes)}
        if prose := prose_key(shapes, wording):
            said = (name for name in _PROSE_LABELS if not spellings(name) & shapes.keys())
            wording = replace(wording, labels={"|".join(said): prose} | dict(wording.labels))
        return Form(shapes, wording, unlabelled)


_BETWEEN = phrases("and | & | / | , | +")
_PROSE_LABELS = ("description", "desc", "flavour", "flavor", "details", "effect", "benefit", "note")


def prose_key(shapes: Mapping[str, Shape], wording: Wording) -> str | None:
    keys = (wording.prose, "effects", "description", "note")
    return next((key for key in keys if key in shapes and is_prose(shapes[key])), None)


@cache
def vocabulary(game: Game, section: str) -> Vocabulary:
    return Vocabulary(game, section)


def _field_names(field: str) -> set[str]:
    names = spellings(field)
    if "max" in (words := field.split("_")):
        stock = " ".join(word for word in words if word != "max")
        names |= {f"{most} {stock}" for most in ("max", "maximum", "full")} | {
            f"{stock} max",
            f"{stock} (max)",
        }
    return names


def _both(first: Wording, second: Wording) -> Wording:
    return Wording(
        labels={**second.labels, **first.labels},
        forms={**second.forms, **first.forms},
        words={**second.words, **first.words},
        bare=(*first.bare, *second.bare),
        extra={**second.extra, **first.extra},
        maxima={**second.maxima, **first.maxima},
        filler=" | ".join(filter(None, (first.filler, second.filler))),
        prose=first.prose or second.prose,
        rather=first.rather,
        figures_win=first.figures_win,
        in_name=first.in_name,
        finish=first.finish or second.finish,
    )
