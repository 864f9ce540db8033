"""Rounds in which each player posts their own move: who has acted, and who is awaited."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

from dantian.engine.action import Action
from dantian.engine.audience import EVERYONE, GM, Audience
from dantian.engine.blocks import Fact, Facts
from dantian.engine.choices import Policy
from dantian.engine.schema.marks import Ref
from dantian.engine.sheets import Character, State
from dantian.errors import Illegal, Way
from dantian.names import listed
from dantian.numbers import counted

_ALLOW, _REFUSE = "allow", "refuse"


class Disallowed(Exception):
    """The GM has said no, so the action ends here."""


class Acted(State, frozen=True, kw_only=True):
    """The moves that players have made in this round."""

    section: ClassVar[str] = "acted"
    bookkeeping: ClassVar = ("moves",)
    moves: tuple[Annotated[str, Ref(Character.section, loose=True)], ...] = ()
    """Each player's character, once for each action that they have taken."""

    def audience(self, table: Any, field: str) -> Audience:
        return EVERYONE


@dataclass(frozen=True)
class Rounds:
    """How a game counts its players' moves. Its records must include `Acted`."""

    unit: str
    """What the game calls a round."""
    counts: Callable[[Any, Action[..., Any], Any], bool]
    """Given the table, an action and its arguments: whether it is its actor's move."""
    limit: Callable[[Any, Any], int]
    """Given the table and a character: the moves that they have in a round, or 0 for any number."""


def roll_call(acted: Sequence[str], able: Iterable[str], what: str = "Acted") -> Iterator[Facts]:
    """For a board: those who have acted, and those who could and have not."""
    done = [
        f"{name} ({acted.count(name)} times)" if acted.count(name) > 1 else name
        for name in dict.fromkeys(acted)
    ]
    awaited = [name for name in able if name not in acted]
    if done or awaited:
        facts = {what: done, "Awaited": awaited}
        yield Facts(
            tuple(Fact(label, listed(names or ["no one"])) for label, names in facts.items())
        )


def ask_leave(table: Any, question: str) -> None:
    """Ask the GM whether a player may go on. If not, the action ends here."""
    allow = Policy("the GM allows it", lambda: _ALLOW)
    if table.pick(None, question, (_ALLOW, _REFUSE), policy=allow) == _REFUSE:
        table.say("The GM does not allow it.")
        raise Disallowed


def second_move(table: Any, who: Character, unit: str) -> None:
    """Put a move beyond the round's to the GM. A GM who typed it in is only told."""
    told = f"{who} has already acted in this {unit}."
    if table.by_player:
        ask_leave(table, f"{told} Allow another move?")
        table.say(f"The GM allows {who} another move.")
    else:
        table.say(told, to=GM)


def close_round(table: Any, unit: str, *, anyway: bool) -> None:
    """End the count of moves. While questions are open, that takes the GM's word."""
    if waiting := table.world.waiting():
        still = f"{counted(len(waiting), 'question is', 'questions are')} still open"
        choices = listed(f"choice {id} ({title})" for id, title in waiting.items())
        if not anyway:
            ways = Way("settle it", action="answer"), Way(f"end the {unit} anyway", "anyway")
            raise Illegal(f"{still}: {choices}.", *ways, field="anyway")
        table.say(f"The {unit} ends while {still}: {choices}.", to=GM)
    table.save(Acted())
