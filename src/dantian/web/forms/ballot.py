"""The forms of a vote: a ballot that is built by pointing, and the GM's changes to the winner."""

import re
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from typing import Any

from dantian.errors import Invalid
from dantian.seat.voting.choosing import THE_FIGHT, Change
from dantian.seat.voting.editing import Editor
from dantian.seat.voting.moves import OPEN, Part, blank_number
from dantian.seat.voting.outline import Item
from dantian.seat.voting.preview import PickView
from dantian.web.forms.filled import MALFORMED

Form = Mapping[str, Any]


def _text(form: Form, key: str) -> str:
    value = form.get(key, "")
    return value.replace("\r\n", "\n").strip() if isinstance(value, str) else ""


def _count(form: Form, key: str) -> int | None:
    if (text := _text(form, key)) and not re.fullmatch(r"\d{1,6}", text):
        raise Invalid(f'"{text[:20]}" is not a whole number.')
    return int(text) if text else None


def _rows(form: Form, name: str) -> list[int]:
    """The numbers of the fields that are called "name.N"."""
    return [int(row[1]) for key in form if (row := re.fullmatch(rf"{name}\.(\d{{1,6}})", key))]


def fingerprint(text: str) -> str:
    return sha256(" ".join(text.split()).encode()).hexdigest()[:16]


def shown_value(part: Part) -> str:
    return OPEN if blank_number(part.value) else part.value


def items_in(form: Form, editor: Editor) -> list[Item]:
    """The ballot in a form, once what was pointed at and what was pressed have been done."""
    items = [_item(form, row, editor) for row in _rows(form, "text")]
    if command := _text(form, "adding"):
        items.append(Item(""))
        editor.add(items[-1], command)
    deed, *numbers = _text(form, "do").split() or [""]
    try:
        _do(items, editor, deed, *map(int, numbers))
    except (IndexError, TypeError, ValueError):
        raise Invalid(MALFORMED) from None
    drawn = {_text(form, f"was.text.{row}") for row in _rows(form, "text")}
    return [each for item in items for each in _with_options(item, drawn, editor)]


def _with_options(item: Item, drawn: set[str], editor: Editor) -> list[Item]:
    """Lines such as "[ ] Rest" in a paragraph are options, unless it was drawn with them."""
    if item.label is not None or fingerprint(item.text) in drawn:
        return [item]
    read = editor.items(item.text)
    return read if any(each.label is not None for each in read) else [item]


def _do(items: list[Item], editor: Editor, deed: str, row: int = 0, move: int = 0) -> None:
    match deed:
        case "option":
            items.append(Item(""))
        case "paragraph":
            items.insert(row, Item())
        case "remove":
            del items[row]
        case "up" | "down":
            items.insert(max(row - 1, 0) if deed == "up" else row + 1, items.pop(row))
        case "unmove":
            del items[row].commands[move]


def _item(form: Form, row: int, editor: Editor) -> Item:
    if f"label.{row}" not in form:
        return Item(text=_text(form, f"text.{row}"))
    item = Item(
        " ".join(_text(form, f"label.{row}").split()),
        _text(form, f"text.{row}"),
        _text(form, f"moves.{row}").splitlines(),
        depth=min(_count(form, f"depth.{row}") or 0, 9),
        task=" ".join(re.sub(r"[\[\]]", "", _text(form, f"task.{row}")).split())[:40],
        picks=_count(form, f"cost.{row}"),
        repeats=_count(form, f"repeats.{row}") or None,
        blind=f"blind.{row}" in form,
    )
    for number, name, place, value in _pointed(form, row, len(item.commands)):
        parts = editor.move(item.commands[number]).parts
        for part in (p for p in parts if (p.name, p.item) == (name, place)):
            editor.change(item, number, part, value)
    if command := _text(form, f"adding.{row}"):
        editor.add(item, command)
    return item


def _pointed(form: Form, row: int, moves: int) -> Iterator[tuple[int, str, int, str]]:
    """Each part of an option's moves whose list no longer shows what it was drawn with."""
    for key in form:
        found = re.fullmatch(rf"part\.{row}\.(\d{{1,3}})\.(\w+)\.(\d{{1,3}})", key)
        if found and int(found[1]) < moves and _text(form, key) != _text(form, f"was.{key}"):
            yield int(found[1]), found[2], int(found[3]), _text(form, key)


def way_of(pick: PickView) -> str:
    """What a pick's list shows."""
    return str(pick.option) if pick.kind == "option" else pick.kind


def drawn_with(pick: PickView) -> str:
    """What tells a row that the GM has changed from one that only repeats the paste."""
    fills = [blank.words if blank.fits or blank.legal is None else "" for blank in pick.blanks]
    order = pick.played if pick.kind == "order" else ""
    return _summed([way_of(pick), str(pick.times), pick.command, order, *fills])


def _summed(values: Sequence[str]) -> str:
    return fingerprint("|".join(values))


def changes_in(form: Form) -> dict[int, Change]:
    changes = {}
    for row in _rows(form, "way"):
        way, order = _text(form, f"way.{row}"), _text(form, f"order.{row}")
        command = _text(form, f"command.{row}")
        fills = [_text(form, f"fill.{row}.{n}") for n in _rows(form, rf"fill\.{row}")]
        sent = _summed([way, _text(form, f"times.{row}") or "1", command, order, *fills])
        if not way or sent == _text(form, f"drawn.{row}"):
            continue
        changes[row] = Change(
            words=order if way == "order" else "",
            option=_count(form, f"way.{row}") if way.isdecimal() else None,
            fills=tuple(fills) if way == _text(form, f"was.{row}") else (),
            times=_count(form, f"times.{row}"),
            narrate=way == "narrate",
            command=command if way == "command" else None,
            order=way == "order",
            skip=way == "skip",
        )
    if fight := _text(form, "fight"):
        changes[THE_FIGHT] = Change(command=fight)
    return changes
