"""A value as people write it in a cell or on a line, read by the shape that it has to fit.

What comes out is plain data for `Shape.read`, which does the checking. Words that belong to no
part of the value are added to `aside`.
"""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from dantian.engine.homebrew import Ongoing, Spent
from dantian.engine.schema.fields import parted, toml_value
from dantian.engine.schema.shapes import (
    Choice,
    Either,
    Expanded,
    Fields,
    Flag,
    Keyed,
    Many,
    Maybe,
    Number,
    Shape,
    Spelled,
    Text,
    bare,
    is_text,
    shape_of,
    spelled_key,
    trusting,
)
from dantian.errors import Invalid, Refused
from dantian.names import fold, match, tidy
from dantian.reading.names import single_words

SHORTEST = 3
"""The fewest letters of an abbreviation."""

GAUGE = re.compile(r"[■□\s]*([+-]?\d+) ?(?:/|of) ?(\d+)")
# Full-width digits and signs.
_NARROW = {0xFEE0 + ord(mark): mark for mark in "0123456789+-.,/"}
_NOTHING = ("", "-", "–", "—", "n/a")
_TICKS = dict.fromkeys(("y", "x", "1", "✓", "✔"), True) | dict.fromkeys(("n", "0"), False)
_FIGURE = re.compile(
    r"([+\-−]?\d[\d.,']*(?: \d{3}\b)*)"
    r"( ?[+-]\d+(?:\.\d+)?| \(.*\)|d| [^\W\d][^\d]*)?"  # A bonus, a remark or a unit may follow.
)
_THOUSANDS = re.compile(r"[+\-−]?[1-9]\d{0,2}([.,' ])\d{3}(?:\1\d{3})*")
_BRACKETED = re.compile(r"(.*?) ?\(((?:[^()]|\([^()]*\))*)\)", re.DOTALL)
_COUNTED = re.compile(r"(.+?) [x×] ?(\d+)|(\d+) ?[x×] (.+)")
_SPENT = re.compile(r"(?P<name>.+) x(?P<used>\d+) this (?P<per>.+)")
_NAMED = re.compile(r"([^:=(]+?(?:\([^()]*\) ?)*)(?::|=| [-–—] )\s*(.*)", re.DOTALL)
_RATED = re.compile(r"(.+?) [x×]?([■□ ]*[+\-−]?\d.*)", re.DOTALL)
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]")


def read(shape: Shape, text: str, aside: list[str]) -> Any:
    """The value, or None if the text says that there is none."""
    text, inner = text.strip(), bare(shape)
    if text.startswith('"""') or (text[:1] in ("[", "{") and not is_text(shape)):
        return toml_value(text)
    if text.lower() in _NOTHING and not (text and isinstance(shape, Text)):
        return None
    if is_text(shape):
        return text
    if isinstance(shape, Maybe):
        return read(shape.shape, text, aside)
    if isinstance(shape, Expanded):
        if isinstance(inner, Many) and re.fullmatch(r"\d+ ?[-–] ?\d+", text):
            return text  # A range of faces, and not a figure with a penalty.
        short = shape_of(int) if is_figure(text) else inner
        return _first_fit((short, inner, Text()), shape, text, aside)
    match inner:
        case Number():
            return number(text, aside, whole=inner.whole)
        case Flag():
            return _TICKS.get(text.lower(), text)
        case Choice():
            if parts := _BRACKETED.fullmatch(text):
                aside.append(parts[2])
            return chosen(inner, word := parts[1] if parts else text) or word
        case Many():
            return _many(inner, text, aside)
        case Keyed():
            return _keyed(inner, text, aside)
        case Fields() if (
            not is_named(inner) and not is_figure(text) and (short := _short(inner, text))
        ):
            return short
        case Fields():
            return _entry(inner, text, aside) if is_named(inner) else _details(inner, text, aside)
        case Either():
            return _first_fit(inner.shapes, inner, text, aside)
    return text


def _short(shape: Fields, text: str) -> Any:
    """The struct's own short form, such as an attack's "14d10s7"."""
    with suppress(Refused):
        if hasattr(shape.struct, "shorthand") and shape.read(text, trusting):
            return shape.struct.shorthand(text)
    return None


def is_single_words(shape: Shape) -> bool:
    return isinstance(shape, Expanded) and shape.expand is single_words


def is_named(shape: Shape) -> bool:
    return isinstance(shape, Fields) and "name" in shape.shapes


def entry_names(value: Any) -> list[str]:
    entries = value if isinstance(value, dict | list) else ()
    return [str(each.get("name", "") if isinstance(each, dict) else each) for each in entries]


def fits(shape: Shape, text: str) -> bool:
    try:
        shape.read(read(shape, text, []), trusting)
    except Refused:
        return False
    return True


def is_figure(text: str) -> bool:
    return bool(_FIGURE.fullmatch(text) or GAUGE.fullmatch(text))


def chosen(shape: Shape, text: str) -> str | None:
    """The word of a choice that the text spells or abbreviates."""
    if isinstance(choice := bare(shape), Choice):
        with suppress(Refused):
            words = map(str, choice.words)
            return match(text.rstrip("."), words, "choice", prefix=len(text) >= SHORTEST)
    return None


def pieces(text: str, marks: str = "") -> list[str]:
    """Split outside brackets and quotes: at line ends and semicolons, or else at commas."""
    found = parted(text, marks or ";\n")
    return parted(text, ",") if not marks and found == [text.strip()] else found


def _first_fit(ways: tuple[Shape, ...], shape: Shape, text: str, aside: list[str]) -> Any:
    for way in ways:
        with suppress(Refused):
            shape.read(value := read(way, text, more := list[str]()), trusting)
            aside += more
            return value
    return text


def number(text: str, aside: list[str], *, whole: bool) -> str:
    text = tidy(text).translate(_NARROW)
    if (gauge := GAUGE.fullmatch(text)) and (whole or "/" not in text):
        aside.append(f"of {gauge[2]}")
        return gauge[1]
    if not (parts := _FIGURE.fullmatch(text)):
        return re.sub(r"^([+-]?\d+)[.,]?(\d*)E(?=[+-]?\d+$)", r"\1.\2e", text)
    figure = parts[1]
    aside += [parts[2].strip()] if parts[2] else []
    if not (grouped := _THOUSANDS.fullmatch(figure)):
        return figure.replace(",", ".")
    mark, once = grouped[1], figure.count(grouped[1]) == 1
    if once and (figure.endswith(".000") if whole else mark == ","):
        raise Invalid(
            f'"{figure}" could be {figure.replace(mark, "")} or '
            f"{float(figure.replace(',', '.').replace('−', '-')):g}. Write the one that is meant."
        )
    return figure if once and mark == "." and not whole else figure.replace(mark, "")


def _many(shape: Many, text: str, aside: list[str]) -> list[Any]:
    item, lines = bare(shape.item), pieces(text, "\n")
    if isinstance(item, Spelled):
        # A notation may have commas of its own.
        parts = pieces(text, ";\n")
        parts = parts if all(fits(item, part) for part in parts) else pieces(text)
    elif is_named(item) and (lines[1:] or (_NAMED.fullmatch(text) and text.count(":") < 2)):
        parts = lines
    else:
        parts = pieces(text)
    return [value for part in parts if (value := read(shape.item, part, aside)) is not None]


def _keyed(shape: Keyed, text: str, aside: list[str]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for part in pieces(text):
        key, value = _pair(shape, part, aside)
        if key in found:
            raise Invalid(f'"{key}" is given twice.')
        found[key] = value
    return {key: value for key, value in found.items() if value is not None}


def _pair(shape: Keyed, text: str, aside: list[str]) -> tuple[str, Any]:
    """One entry of a table: "Stealth (Dex) 9", "Stealth (level 9)", "fire: 3" or a bare name."""
    inner, bracketed = bare(shape.value), _BRACKETED.fullmatch(text)
    rated = _RATED.fullmatch(text)
    if named := _NAMED.fullmatch(text):
        key, rest = named[1].strip(), named[2]
    elif rated and rated[1].count("(") == rated[1].count(")"):
        key, rest = rated[1], rated[2]
    elif bracketed and (isinstance(inner, Fields) or fits(shape.value, bracketed[2])):
        key, rest = bracketed[1], bracketed[2]
    elif isinstance(bare(shape.key), Choice) or is_text(shape.value):
        key, _, rest = text.partition(" ")
    else:
        key, rest = text, "1"
    key, given = qualified(inner, key)
    value = read(shape.value, rest, aside)
    return chosen(shape.key, key) or key, given | value if given and value else value


def qualified(shape: Shape, label: str) -> tuple[str, dict[str, str]]:
    """Split "Stealth (Dex)" into an entry's name and the field that the brackets choose."""
    parts = _BRACKETED.fullmatch(label) or re.fullmatch(r"(.+?) ?\[(\w+)\]", label)
    if isinstance(shape, Fields) and parts:
        for field in (*shape.required, *shape.shapes):
            if word := chosen(shape.shapes[field], parts[2]):
                return parts[1], {field: word}
            if isinstance(shape.shapes[field], Flag) and field == spelled_key(parts[2]):
                return parts[1], {field: "yes"}
    return label, {}


def _entry(shape: Fields, text: str, aside: list[str]) -> dict[str, Any]:
    """Something with a name: "Lamp oil x3 (smokes blue)" or "Night Owl: +2 dice at night"."""
    if shape.struct is Spent and (spent := _SPENT.fullmatch(text)):
        return spent.groupdict()
    parts = _NAMED.fullmatch(text) or _BRACKETED.fullmatch(text)
    name, values = (parts[1].strip(), _details(shape, parts[2], aside)) if parts else (text, {})
    name, given = qualified(shape, name)
    values = given | values
    if "count" in shape.shapes and (counted := _COUNTED.fullmatch(name)):
        name, values["count"] = counted[1] or counted[4], counted[2] or counted[3]
    return {"name": name} | values


def _details(shape: Fields, text: str, aside: list[str]) -> dict[str, Any]:
    """A struct's parts. Words with no label go to the first field that takes free words."""
    values, free, parts = dict[str, Any](), list[str](), pieces(text)
    if (both := _BRACKETED.fullmatch(text)) and is_figure(both[1]):
        parts = [both[1], *pieces(both[2])]
    for part in parts:
        found = _detail(shape, part, more := list[str]())
        if found and not found.keys() & values.keys():
            values |= found
            aside += more
        elif found and GAUGE.fullmatch(part):
            aside.append(part)  # Progress toward the next level is no effect.
        else:
            free.append(part)
    if not free:
        return values
    rest = ("; " if ";" in text else ", ").join(free) if values else text
    if field := free_field(shape, values):
        return values | {field: read(shape.shapes[field], rest, aside)}
    raise Invalid(f'"{rest[:60]}" is not understood. Its parts are {", ".join(shape.shapes)}.')


def free_field(shape: Fields, taken: Mapping[str, Any]) -> str | None:
    """Where words with no label belong: a list of notations, such as effects, or else a text."""
    fields = {f: held for f, held in shape.shapes.items() if f != "name" and f not in taken}
    lists = (f for f, s in fields.items() if isinstance(s, Many) and isinstance(s.item, Spelled))
    texts = (f for f, s in fields.items() if s == Text())
    needed = (f for f in (*shape.required, "effects") if isinstance(fields.get(f), Many))
    return next(needed, None) or next(lists, None) or next(texts, None)


def _detail(shape: Fields, part: str, aside: list[str]) -> dict[str, Any] | None:
    fields = {field: held for field, held in shape.shapes.items() if field != "name"}
    numbers = [field for field, held in fields.items() if isinstance(bare(held), Number)]
    if is_figure(part) and (gauge := GAUGE.fullmatch(part) or " " not in part):
        if hasattr(shape.struct, "shorthand") and not is_named(shape):
            whole = f"{gauge[1]}/{gauge[2]}" if isinstance(gauge, re.Match) else part
            with suppress(Refused):
                shape.read(short := shape.struct.shorthand(whole), trusting)
                return dict(short)
            return dict(shape.struct.shorthand(number(part, aside, whole=True)))
        if len(needed := [field for field in numbers if field in shape.required]) == 1:
            return {needed[0]: read(fields[needed[0]], part, aside)}
    if shape.struct is Ongoing and part.startswith("for "):
        return {"lasts": part.removeprefix("for ")}
    words = re.sub(r"^([\w ]+?)(?: ?[:=] ?| [-–—] )", r"\1 ", part).split(" ")
    for cut in range(min(len(words), 3), 0, -1):
        label, rest = spelled_key(" ".join(words[:cut])), " ".join(words[cut:])
        if label in fields and (rest or isinstance(bare(fields[label]), Flag)):
            # As a sheet prints it: "refills each week".
            rest = rest.removeprefix("each ") or "yes"
            inside = _BRACKETED.fullmatch(rest)
            return {
                label: read(fields[label], inside[2] if inside and not inside[1] else rest, aside)
            }
        begun = [field for field in numbers if field.startswith(label.rstrip(".s"))]
        if len(begun) == 1 and len(label) >= SHORTEST and is_figure(rest):
            return {begun[0]: read(fields[begun[0]], rest, aside)}
    for field in (*shape.required, *fields):
        word = chosen(shape.shapes[field], part)
        if word and (field in shape.required or word == fold(part)):
            return {field: word}
    brief = {f: s for f, s in fields.items() if isinstance(s, Expanded) and not is_single_words(s)}
    short = [field for field, held in brief.items() if fits(held, part)]
    return {short[0]: read(fields[short[0]], part, aside)} if len(short) == 1 else None


def written(shape: Shape, value: Any) -> object:
    """A plain value as a cell: in words if they read back the same, and otherwise as TOML."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int) or (isinstance(value, float) and float(f"{value:.15g}") == value):
        return value
    text = in_words(value, "; ")
    with suppress(Refused):
        again = shape.read(read(shape, text, aside := list[str]()), trusting)
        if again == shape.read(value, trusting) and not aside and not _UNPRINTABLE.search(text):
            return text
    return f'""{as_toml(value)}""' if isinstance(value, str) else as_toml(value)


def in_words(value: Any, between: str) -> str:
    if isinstance(value, list):
        return between.join(in_words(each, "; ") for each in value)
    if not isinstance(value, dict):
        return str(value)
    name = value.get("name")
    told = between.join(
        _part_in_words(key, held) for key, held in value.items() if key != "name" or not name
    )
    return f"{name} ({told})" if name and told else name or told


def _part_in_words(key: str, value: Any) -> str:
    if isinstance(value, dict) or (isinstance(value, list) and value[1:]):
        return f"{key} ({in_words(value, '; ')})"
    return key if value is True else f"{key}: {in_words(value, '; ')}"


def as_toml(value: Any) -> str:
    """A plain value on one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_toml(k)} = {as_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_toml, value)) + "]"
    text = json.dumps(value, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda odd: f"\\u{ord(odd[0]):04x}", text)
