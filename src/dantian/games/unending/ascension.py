"""The ladder of steps, and the attempt to climb one."""

from typing import Literal

from msgspec import Struct

from dantian.engine import action
from dantian.errors import Illegal
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Step
from dantian.games.unending.sheets.artist import Artist, begin
from dantian.games.unending.stress import suffer
from dantian.games.unending.terms import added, by_aspect, moved
from dantian.names import fold

_TEACHER = "teacher"


class Ascended(Struct, frozen=True):
    ascended: bool
    step: str | None


def _rank(table: Table, name: str | None) -> int:
    """A step that is not on the ladder is below it."""
    return next((step.rank for step in table.all(Step) if fold(step.name) == fold(name or "")), 0)


def next_step(table: Table, artist: Artist) -> Step | None:
    """The step above, unless it is hidden and so not yet discovered."""
    rank = _rank(table, artist.step)
    above = [step for step in table.all(Step) if step.rank > rank]
    step = min(above, key=lambda step: step.rank, default=None)
    return None if step and step.hidden and artist.privy else step


def is_teacher(table: Table, artist: Artist) -> bool:
    if artist.teacher or fold(artist.step or "") == _TEACHER:
        return True
    return 0 < _rank(table, _TEACHER) <= _rank(table, artist.step)


def owed_for(artist: Artist, step: Step) -> dict[str, int]:
    return added(step.anam, {aspect: -paid for aspect, paid in artist.ascension.items()})


@action(by="artist")
def ascend(
    table: Table, artist: Artist, *, outcome: Literal["success", "failure"] | None = None
) -> Ascended:
    """Attempt the next step, once its anam is paid. The GM judges any conditions.

    Args:
        artist: Who attempts it.
        outcome: The GM's verdict. It is asked for if the step has conditions.

    Example:
        "Lan Yue" --outcome success
    """
    if not (step := next_step(table, artist)):
        raise Illegal(
            f"{artist.name} knows of no higher step. The GM adds one with `add step NAME`."
        )
    if owed := owed_for(artist, step):
        raise Illegal(
            f"The step of {step.name} still needs {by_aspect(owed)} anam. "
            f'Pay it with `cycle --into "{step.name}"`.'
        )
    begin(table, artist, f"attempts the step of {step.name}")
    for condition in step.conditions:
        table.say(f"Condition: {condition}")
    verdict: str | None = outcome
    if not verdict and step.conditions:
        verdict = table.pick(None, "Are the conditions met?", ["success", "failure"])
    if verdict == "failure":
        _fail(table, artist, step)
        return Ascended(False, artist.step)
    table.update(artist, step=step.name, ascension={})
    table.say(f"{artist.name} ascends: {moved(artist.step or 'no step', step.name)}.")
    return Ascended(True, step.name)


def _fail(table: Table, artist: Artist, step: Step) -> None:
    rules, usual = table.rules, step.failure_stress is None
    cited = ["failed_ascension" * usual, "failure_keeps_anam" * bool(step.anam)]
    table.say("The attempt fails.", house=cited)
    if not rules.failure_keeps_anam:
        table.update(artist, ascension={})
    boxes = rules.failed_ascension if step.failure_stress is None else step.failure_stress
    suffer(table, artist, "mental", boxes)
