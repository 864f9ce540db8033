"""The editor of a GM's own move. It holds what was typed, row by row, finished or not."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from dantian.errors import Invalid, Refused
from dantian.moves.pasting import lines_in, looks_like_a_rule, pasted_table
from dantian.moves.values import Edit
from dantian.web.forms import filled

T = TypeVar("T")

_OPEN = {"yes": True, "no": False}
_USUAL_COST = "1"


@dataclass
class ChangeRow:
    who: str = ""
    what: str = ""
    how: str = "+="
    value: str = ""

    @staticmethod
    def of(text: str) -> ChangeRow:
        edit = Edit.read(text)
        return ChangeRow("target" if edit.of_target else "", *edit[1:])

    def text(self, place: str) -> str:
        if not (self.what and self.value):
            raise Invalid("Say what changes, and by how much.").within(place)
        return str(Edit(bool(self.who), self.what, self.how, self.value))


@dataclass
class BlankRow:
    name: str = ""
    choices: str = ""
    tried: str = ""
    """Its value for the chances that are shown."""

    @property
    def listed(self) -> list[str]:
        return [word.strip() for word in self.choices.split(",") if word.strip()]

    @property
    def value(self) -> str:
        if self.listed:
            return self.tried if self.tried in self.listed else self.listed[0]
        return self.tried if re.fullmatch(r"[+-]?\d+", self.tried) else "0"


@dataclass
class OutcomeRow:
    on: str = ""
    name: str = ""
    say: str = ""
    then: str | None = None
    """None until its list is asked for."""
    do: dict[str, ChangeRow] = field(default_factory=dict)

    @property
    def is_blank(self) -> bool:
        return not (self.on or self.name or self.say or self.then or _begun(self.do))

    @property
    def is_only_words(self) -> bool:
        return looks_like_a_rule(self.say) and not (self.then or _begun(self.do))


@dataclass
class MoveEditor:
    """Each row keeps its key while others come and go, so the page can be redrawn under a hand."""

    name: str = ""
    roll: str = ""
    when: str = ""
    open: str = ""
    paste: str = ""
    beats: str = ""
    blanks: dict[str, BlankRow] = field(default_factory=dict)
    cost: dict[str, ChangeRow] = field(default_factory=dict)
    outcomes: dict[str, OutcomeRow] = field(default_factory=dict)

    @staticmethod
    def of(values: Mapping[str, Any]) -> MoveEditor:
        """For a move as a sheets file has it."""
        blanks = values.get("blanks", {}).items()
        return MoveEditor(
            name=values.get("name", ""),
            roll=values.get("roll", ""),
            when=values.get("when", ""),
            open=next((word for word, held in _OPEN.items() if held is values.get("open")), ""),
            beats="; ".join(values.get("beats", ())),
            blanks=_keyed(BlankRow(name, ", ".join(choices)) for name, choices in blanks),
            cost=_keyed(map(ChangeRow.of, values.get("cost", ()))),
            outcomes=_keyed(map(_outcome, values.get("outcomes", [{}] * 3))),
        )

    @staticmethod
    def sent(items: Iterable[tuple[str, object]]) -> MoveEditor:
        tree = filled.submitted(items)
        blanks = _rows(tree, "blanks")
        return MoveEditor(
            **_texts(tree, "name", "roll", "when", "open", "paste", "beats"),
            blanks={key: BlankRow(**_texts(r, "name", "choices", "tried")) for key, r in blanks},
            cost=_changes(tree, "cost"),
            outcomes={
                key: OutcomeRow(**_texts(row, "on", "name", "say", "then"), do=_changes(row, "do"))
                for key, row in _rows(tree, "outcomes")
            },
        )

    def step(self, words: str) -> None:
        """Carry out a button: add or drop a row, put a number in the roll, or read the paste."""
        match words.split(" ", 1)[0], words.partition(" ")[2].split("."):
            case "add", ["outcomes"]:
                _append(self.outcomes, OutcomeRow())
            case "add", ["blanks"]:
                _append(self.blanks, BlankRow())
            case "add", ["cost"]:
                _append(self.cost, ChangeRow(how="-=", value=_USUAL_COST))
            case "add", ["outcomes", key, "do"] if key in self.outcomes:
                _append(self.outcomes[key].do, ChangeRow())
            case "add", ["outcomes", key, "then"] if key in self.outcomes:
                self.outcomes[key].then = ""
            case "drop", ["outcomes", key, "do", change] if key in self.outcomes:
                self.outcomes[key].do.pop(change, None)
            case "drop", ["outcomes" | "blanks" | "cost" as rows, key]:
                getattr(self, rows).pop(key, None)
            case "cite", names:
                gap = " " if self.roll.endswith((*"+-*/(", "vs")) else " + "
                self.roll += f"{gap if self.roll else ''}@{{{'.'.join(names)}}}"
            case "read", _:
                self._read_paste()

    def _read_paste(self) -> None:
        """Its rows join the outcomes. Whatever was not used stays in the box."""
        if not (lines := [*lines_in(self.paste)]):
            return
        move, headings, unread = pasted_table(lines, self.name)
        self.outcomes = self.written
        for row in move["outcomes"]:
            _append(self.outcomes, _outcome(row))
        self.name, self.roll = move["name"], self.roll or move["roll"]
        self.paste = "\n".join([*headings[1:], *unread])

    @property
    def written(self) -> dict[str, OutcomeRow]:
        return {key: row for key, row in self.outcomes.items() if not row.is_blank}

    def values(self, faults: list[Refused]) -> dict[str, Any]:
        """The move as a sheets file has it. A row that is unfinished is added to `faults`."""

        def changes(rows: Mapping[str, ChangeRow], place: str) -> list[str]:
            try:
                return [row.text(place) for row in _begun(rows)]
            except Refused as error:
                faults.append(error)
                return []

        outcomes = [
            {"on": row.on, "name": row.name, "say": row.say, "do": changes(row.do, f"outcome {n}")}
            | ({"then": row.then} if row.then else {})
            for n, row in enumerate(self.written.values(), 1)
        ]
        blanks = [row for row in self.blanks.values() if row.name or row.choices]
        if len({row.name for row in blanks if row.name}) < len(blanks):
            faults.append(Invalid("Each blank needs a name of its own.").within("blanks"))
        # A new row comes with its amount, and is no cost until something is chosen.
        cost = {key: row for key, row in self.cost.items() if row.what or row.value != _USUAL_COST}
        return {
            "name": self.name,
            "roll": self.roll,
            "beats": [each.strip() for each in self.beats.split(";") if each.strip()],
            "blanks": {row.name: row.listed for row in blanks if row.name},
            "when": self.when,
            "cost": changes(cost, "cost"),
            "outcomes": outcomes,
        } | ({"open": _OPEN[self.open]} if self.open in _OPEN else {})

    def place_of(self, fault: Refused) -> str:
        """The part of the editor that a refusal is about: a field, or the key of an outcome."""
        keys = list(self.written)
        for place in map(str, reversed(fault.place)):
            if (row := re.match(r"outcomes?\D{1,8}(\d+)", place)) and int(row[1]) <= len(keys):
                return f"outcome {keys[int(row[1]) - 1]}"
            if place in ("name", "roll", "beats", "blanks", "when", "cost", "outcomes", "paste"):
                return place
        return "name"


def _outcome(values: Mapping[str, Any]) -> OutcomeRow:
    texts = {key: values[key] for key in ("on", "name", "say", "then") if key in values}
    changes = _keyed(map(ChangeRow.of, values.get("do", ())))
    return OutcomeRow(**texts, do=changes)


def _begun(rows: Mapping[str, ChangeRow]) -> list[ChangeRow]:
    return [row for row in rows.values() if row.what or row.value]


def _keyed(rows: Iterable[T]) -> dict[str, T]:
    return {str(number): row for number, row in enumerate(rows)}


def _append(rows: dict[str, T], row: T) -> None:
    rows[str(int(next(reversed(rows), "-1")) + 1)] = row


def _rows(tree: Mapping[str, Any], name: str) -> Iterator[tuple[str, dict[str, Any]]]:
    rows = tree.get(name, {})
    if not isinstance(rows, dict) or not all(
        re.fullmatch("[0-9]{1,9}", key) and isinstance(row, dict) for key, row in rows.items()
    ):
        raise Invalid(filled.MALFORMED)
    yield from rows.items()


def _texts(row: Mapping[str, Any], *names: str) -> dict[str, Any]:
    return {name: "".join(row[name]) for name in names if name in row}


def _changes(tree: Mapping[str, Any], name: str) -> dict[str, ChangeRow]:
    rows = _rows(tree, name)
    return {key: ChangeRow(**_texts(row, "who", "what", "how", "value")) for key, row in rows}
