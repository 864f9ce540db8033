"""An action that has stopped at a question, as it is saved among the records."""

from typing import Any

from msgspec import Struct, json

from dantian.engine.audience import EVERYONE, Audience
from dantian.engine.choices import Question
from dantian.engine.world import WAITING, Row, Rows
from dantian.store.ledger import NOTHING, Kept
from dantian.store.steps import Play, Step


class Queued(Struct, frozen=True):
    """A step that is still to be played, with what the ledger holds for it."""

    step: Step
    deed: str
    kept: Kept = NOTHING


class Suspended(Struct, frozen=True, kw_only=True):
    """All that it takes to run an action again up to its question, on the same dice."""

    id: str
    """The id that answers it."""
    step: Step
    deed: str
    title: str
    question: Question
    asked: str = ""
    to: Audience = EVERYONE
    names: dict[str, str] = {}
    kept: Kept = NOTHING
    answers: tuple[str, ...] = ()
    rules: dict[str, Any] = {}
    """The house rules that it began with."""
    reads: tuple[str, ...] = ()
    """The ids of the records that it has read, and the sections that it has listed."""
    start: dict[str, Row | None] = {}
    """The records that it has changed, as it found them."""
    left: dict[str, Row | None] = {}
    """The records that others have changed since, as it left them."""
    rest: tuple[Queued, ...] = ()
    """The lines of its script that are still to run."""
    refused: bool = False
    """The step is a script's line that the rules refused, and the question is how to go on."""
    seed: int | None = None

    @property
    def play(self) -> Play:
        assert isinstance(self.step, Play)
        return self.step

    def row(self) -> Row:
        return Row(WAITING, self.id, json.encode(self).decode())


def row_id(deed: str) -> str:
    """An action keeps one row through all its questions, so each answer saves only what is new."""
    return f"{WAITING} {deed}"


def all_waiting(rows: Rows) -> dict[str, Suspended]:
    """Each waiting action by its question's id."""
    waiting = (row for row in rows.values() if row.section == WAITING)
    return {row.name: json.decode(row.body, type=Suspended) for row in waiting}
