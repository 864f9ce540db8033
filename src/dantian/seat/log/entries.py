"""Log entries as one seat is shown them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from msgspec import UNSET, Struct, UnsetType

from dantian.engine import Block, Grid, Line
from dantian.engine.blocks import Roll
from dantian.engine.changes import Change
from dantian.engine.choices import Question
from dantian.names import listed
from dantian.seat.view import Beside, View
from dantian.store.entry import Entry


class RollView(Struct, omit_defaults=True):
    label: str
    notation: str
    faces: list[int]
    value: int | float | tuple[int | float, ...] | None
    dice: str
    """Where the faces came from: rolled, typed, seeded or sealed."""
    sealed: tuple[tuple[int, int], ...] = ()
    dropped: list[int] = []

    @staticmethod
    def of(roll: Roll) -> RollView:
        spare = [face for wave in roll.spare for face in wave.faces]
        told = roll.label, roll.notation, roll.faces, roll.value, listed(roll.origins)
        return RollView(*told, roll.stretches, spare)


class ChangeView(Struct):
    who: str
    field: str
    before: Any
    after: Any

    @staticmethod
    def of(change: Change) -> ChangeView:
        return ChangeView(change.who, change.field, change.before, change.after)


class QuestionView(Struct, omit_defaults=True):
    id: str
    who: str
    question: str
    """Blank if it is someone else's to read."""
    kind: str
    options: tuple[str, ...]
    low: int | UnsetType = UNSET
    high: int | UnsetType = UNSET
    hints: dict[str, str] = {}
    answered: bool = False

    @staticmethod
    def of(question: Question, id: str, *, answered: bool = False) -> QuestionView:
        ranged = question.kind in ("number", "division")
        low, high = (question.low, question.high) if ranged else (UNSET, UNSET)
        told = id, question.who or "GM", question.text, question.kind, question.options
        return QuestionView(*told, low, high, question.hints, answered)


class TableView(Struct):
    caption: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


class ActionView(View, kw_only=True):
    """One action. It has its `result`, or else the question that is `pending`."""

    action: str | None
    title: str | UnsetType = UNSET
    pending: QuestionView | None = None
    result: dict[str, Any] | UnsetType = UNSET
    rolls: list[RollView]
    changes: list[ChangeView]
    lines: list[str] | UnsetType = UNSET
    house_rules: list[str] | UnsetType = UNSET
    note: str = ""
    secret: bool = False
    dropped: list[RollView] = []
    tables: list[TableView] = []


class EntryView(ActionView, kw_only=True):
    """One entry of the log. A script has its actions under `steps`."""

    steps: list[ActionView] | UnsetType = UNSET
    entry: int = 0
    """Its number, if it was saved. A player or a reader counts only the entries they know of."""
    at: str = ""
    status: str = ""
    what_if: bool = False
    amends: int = 0
    by: str = ""

    asks = Beside[str]("")
    """In the reply to a request: the id of the choice that it stopped at. The GM is told this even
    when looking through the eyes of someone who is not."""
    question = Beside[Question | None]()
    returned = Beside[Any]()
    """The result as the rule returned it, in the GM's view of what was just played."""
    repeatable = Beside[str]("")
    """The id of the game's action that this is, if it is the viewer's own to play again."""
    source = Beside[Entry]()


def question_blocks(question: Question) -> Iterator[Block]:
    if not question.text:
        yield Line(f"Waiting for {question.who or 'a choice'}.")
        return
    yield Line(f"Waiting for {question.who or 'the GM'}: {question.text}")
    if question.hints:
        rows = tuple((option, question.hints.get(option, "")) for option in question.options)
        yield Grid(("Answer", "Means"), rows)
    else:
        yield Line(f"Answer with {question.wanted}.")
