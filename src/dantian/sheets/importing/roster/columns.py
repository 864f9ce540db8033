"""What each column of a roster stands for, and so which kind of sheet its rows are."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from dantian.engine.schema.shapes import Fields, Keyed, Many, bare
from dantian.errors import Invalid, Refused
from dantian.names import fold
from dantian.sheets.importing import cells
from dantian.sheets.importing.draft import is_private
from dantian.sheets.importing.intake import Intake
from dantian.sheets.importing.labels import Labels, Spot, described, field_of, words_of
from dantian.sheets.importing.roster.headings import Column, Headed
from dantian.sheets.importing.roster.values import is_nothing
from dantian.sheets.importing.vocabulary import Vocabulary, vocabulary

Samples = Mapping[int, Sequence[str]]
"""The first few values of each column that has any."""

SORTS = {
    *map(
        words_of, ("Type", "Kind", "Class", "Role", "Category", "Species", "Creature type", "What")
    )
}
_SAMPLE = 20
_OWN_TABLES = ("about", "counters")
_SYNONYMS = {
    words_of(label): keys
    for labels, keys in {
        ("PC", "PC/NPC", "Played by", "Is player", "Is PC", "Player character"): ("player",),
        ("Known as", "AKA", "Public name", "Cover name"): ("alias",),
        ("Attack pool", "Basic attack", "Natural attack"): ("attack",),
    }.items()
    for label in labels
}
_SHORT = {"atk": "attack", "dmg": "damage", "hp": "health", "maximum": "max", "lvl": "level"}
# Words that add nothing to the key that they stand with.
_QUALIFIER = re.compile(
    r"\b(current|cur|curr|now|left|intrinsic|innate|value|score|known|carried|held)\b\.?|\?"
    r"|[(\[](dice|pool|d|pts|points|level|lvl|rating|total|calc|auto|y/n|#|\d+ ?[-–] ?\d+)[)\]]",
    re.IGNORECASE,
)


@dataclass
class Meaning:
    column: Column
    spot: Spot | None = None
    """None for a column of the GM's own."""
    doubt: str = ""
    """Why it cannot be read."""
    private: bool = False


def samples_of(headed: Headed) -> Samples:
    found = {column.index: list[str]() for column in headed.columns}
    del found[headed.named]
    for row in headed.body:
        for index, text in enumerate(row.cells) if row[headed.named] else ():
            if index in found and len(found[index]) < _SAMPLE and not is_nothing(text):
                found[index].append(text)
    return found


def meanings(intake: Intake, section: str, headed: Headed, samples: Samples) -> list[Meaning]:
    """In the order for reading: who may see the sheet, its notes, whole lists, then entries."""
    labels, kind = intake.labels(section), vocabulary(intake.game, section)
    found, taken = list[Meaning](), dict[tuple[str, ...], Column]()
    for index, texts in samples.items():
        column = headed.columns[index]
        found.append(each := Meaning(column, private=column.hidden or is_private(column.group)))
        try:
            each.spot = spot = _spot(labels, kind, column, texts)
            twin = taken.setdefault(spot.path, column) if spot and texts else column
            if spot and twin is not column and not is_list(spot) and spot.path != ("notes",):
                where = headed.table.column_name(twin.index)
                raise Invalid(f'"{column}" gives {".".join(spot.path)}, as {where} does.')
        except Refused as error:
            each.spot, each.doubt = None, error.cause
        if each.spot is None or (each.spot.path[0] in _OWN_TABLES and "." not in column.label):
            each.private = each.private or is_private(column.label)
    return sorted(found, key=_turn)


def _turn(meaning: Meaning) -> tuple[bool, bool, bool, int]:
    path = meaning.spot.path if meaning.spot else ()
    return path != ("notes",), path not in (("player",), ("revealed",)), not path, len(path)


def is_list(spot: Spot) -> bool:
    return isinstance(bare(spot.shape), Many | Keyed)


def _spot(labels: Labels, kind: Vocabulary, column: Column, texts: Sequence[str]) -> Spot | None:
    if column.group and (spot := _under_group(labels, column, texts)):
        return spot
    if words_of(column.label) in SORTS:
        return _sort(labels, texts)
    if not labels.knows(column.label, texts) and not is_private(column.label):
        topics = kind.heading(column.label) or []
        if len(topics) == 1 and isinstance(topics[0], Spot):
            return topics[0]
    spot = labels.spot(column.label, texts)
    if spot is None or (spot.path[0] == "about" and "." not in column.label):
        others = (each for each in _other_labels(labels, column.label) if labels.knows(each, texts))
        spot = next((labels.spot(each, texts) for each in others), spot)
    return spot


def _sort(labels: Labels, texts: Sequence[str]) -> Spot | None:
    """A Type is a sheet's type or kind if it has one, and otherwise a tag such as "bandit"."""
    spots = (field_of(labels.shape, field) for field in ("type", "kind", "tags"))
    return next((spot for spot in spots if spot and (not texts or _fits(spot, texts))), None)


def _other_labels(labels: Labels, label: str) -> Iterator[str]:
    """What else a heading may be called, since a narrow column has a short one."""
    yield from _SYNONYMS.get(words_of(label), ())
    if is_private(label):
        return
    # "Skill 2" is the second column of a list.
    plain = re.sub(r" #?\d$", "", _QUALIFIER.sub("", label).replace("()", "")).strip()
    if plain != label and plain:
        yield plain
    words = re.findall(r"\w+", fold(plain))
    if (spelled := [_in_full(labels.shape, word) for word in words]) != words:
        yield " ".join(spelled)
    if len(words) == 1:
        yield from _SYNONYMS.get(words_of(plain), ())


def _in_full(shape: Fields, word: str) -> str:
    """The one word of the sheet's keys that this abbreviates."""
    word, known = _SHORT.get(word, word), _key_words(shape)
    begun = [each for each in known if each.startswith(word)]
    return begun[0] if len(begun) == 1 and len(word) >= cells.SHORTEST else word


@cache
def _key_words(shape: Fields) -> frozenset[str]:
    parts = (
        inner.shapes for inner in map(bare, shape.shapes.values()) if isinstance(inner, Fields)
    )
    return frozenset(word for keys in (shape.shapes, *parts) for k in keys for word in k.split("_"))


def _under_group(labels: Labels, column: Column, texts: Sequence[str]) -> Spot | None:
    """Such as "Max" under "Aura", "Stealth" under "Skills" or "Stealth" under "Dexterity"."""
    group, label = column.group, column.label
    whole = field_of(labels.shape, group)
    if not _QUALIFIER.sub("", label).strip():
        return labels.spot(group, texts)
    spelled = (f"{group} {label}", *_other_labels(labels, f"{group} {label}"))
    joined = (labels.spot(both, texts) for both in spelled if labels.knows(both, texts))
    if spot := next(
        (s for s in joined if s and not s.given and s.path[0] not in _OWN_TABLES), None
    ):
        return spot
    if whole and (part := whole.inside(label)):
        # A table takes any name, so a key of the sheet's own is taken to be past the group's end.
        if isinstance(bare(whole.shape), Fields) or not field_of(labels.shape, label):
            return part if part.given or labels.knows(label) or _fits(part, texts) else None
    elif not labels.knows(label, texts):
        entry = f"{label} ({fold(group).removesuffix(' skills')})"
        return labels.spot(entry, texts) if labels.knows(entry, texts) else None
    return None


def _fits(spot: Spot, texts: Sequence[str]) -> bool:
    return any(cells.fits(spot.shape, text) for text in texts)


def likeliest(intake: Intake, headed: Headed, samples: Samples) -> str:
    """The kind of sheet that has most of these columns and lacks fewest. In doubt, a character."""

    def likeness(section: str) -> tuple[int, int, int, bool]:
        labels = intake.labels(section)
        fields = [
            each.spot.path[0] for each in meanings(intake, section, headed, samples) if each.spot
        ]
        met = sum(
            bool(intake.existing(section, row[headed.named])) for row in headed.body[:_SAMPLE]
        )
        lacking = 0 if met else len({*labels.shape.required} - {"name", *fields})
        return len(fields) - lacking, lacking, met, section in intake.game.characters

    if not intake.game.sheets:
        raise Invalid("This campaign has no game, and so no sheets.")
    return max(described(intake.game), key=likeness)
