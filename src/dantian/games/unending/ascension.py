"""The attempt to climb a step of the ladder."""

from typing import Literal

from msgspec import Struct

from dantian.engine import action, effects_text
from dantian.errors import Illegal
from dantian.games.unending.overload import changing
from dantian.games.unending.rules import Rules, Table
from dantian.games.unending.sheets import Artist, Step
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.stress import check_able, suffer
from dantian.games.unending.terms import by_aspect
from dantian.names import listed


class Ascended(Struct, frozen=True):
    ascended: bool
    step: str | None


@action(book="Ascension", by="artist", private="artist")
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
    check_able(table, artist)
    if not (step := Profile(table, artist).next_step):
        raise Illegal(f"{artist.name} knows of no higher step, until the GM adds one.")
    if owed := step.owed(artist.ascension):
        raise Illegal(f"The step of {step.name} still needs {by_aspect(owed)} anam cycled into it.")
    table.title(f"{artist} attempts the step of {step.name}")
    for condition in step.conditions:
        table.work(f"Condition: {condition}")
    verdict: str | None = outcome
    if not verdict and step.conditions:
        verdict = table.pick(None, "Are the conditions met?", ["success", "failure"])
    if verdict == "failure":
        _fail(table, artist, step)
        return Ascended(False, artist.step)
    with changing(table, artist):
        table.update(artist, step=step.name, ascension={})
        table.say(f"{artist} ascends to {step.name}.")
        if step.grants:
            table.say(f"The step grants: {effects_text(step.grants)}.")
    return Ascended(True, step.name)


def _fail(table: Table, artist: Artist, step: Step) -> None:
    rules, usual = table.rules, step.failure_stress is None
    cited = [usual and Rules.failed_ascension, step.anam and Rules.failure_keeps_anam]
    table.say("The attempt fails.", house=cited)
    if not rules.failure_keeps_anam:
        table.update(artist, ascension={})
    boxes = rules.failed_ascension if step.failure_stress is None else step.failure_stress
    suffer(table, artist, "mental", boxes)


def conditions_left(table: Table, artist: Artist) -> str:
    """Being ready to ascend is only having paid the anam."""
    if not (step := Profile(table, artist).next_step) or not step.conditions:
        return ""
    conditions = listed(f'"{each}"' for each in step.conditions)
    return f"That counts only the anam. The GM judges the rest of {step.name}: {conditions}."
