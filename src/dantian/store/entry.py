"""One entry of the log, and the report of each action in it. Audiences here hold ids.

The names in a report's text are mentions, which only `play.redaction` turns back into words.
"""

from typing import Any, Literal, NamedTuple

from msgspec import Struct

from dantian.engine.audience import EVERYONE, GM, Audience, either
from dantian.engine.blocks import Block, Line, Roll, rolls_in
from dantian.engine.changes import Change
from dantian.engine.choices import Question
from dantian.store.steps import Given, Step

Status = Literal["live", "undone", "amended", "aside"]
"""An entry that is "aside" changed nothing that undo restores: void dice, a seal, a phrase."""


class Born(NamedTuple):
    """A new sheet."""

    section: str
    name: str
    id: str


class Report(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What an action did up to its end or its next question, since its last."""

    action: str
    title: str
    deed: str = ""
    """Names the action across its questions and its amendments. Its dice are filed under it."""
    line: int = 0
    note: str = ""
    by_player: bool = False
    """Its note is in a player's own words, which are left as they were typed."""
    rules: tuple[str, ...] = ()
    blocks: tuple[Block, ...] = ()
    result: dict[str, Any] = {}
    changes: tuple[Change, ...] = ()
    edit: bool = False
    """It is the GM's hand, and is told by its changes."""
    to: Audience = EVERYONE
    secret: bool = False
    concealed: dict[str, Audience] = {}
    pretence: dict[str, Any] = {}
    resumes: str = ""
    """The id of the question that this goes on from."""
    retold: int = 0
    """How many of its blocks repeat what was told before that question, as in format 1."""
    question: Question | None = None
    asked: str = ""
    """The id of the character who is asked."""
    waiting: str = ""
    """The id that answers the question."""
    dropped: tuple[Roll, ...] = ()
    """Whole rolls that an amendment no longer needed."""
    picks: dict[str, list[str]] = {}
    """What each policy picked, by who it picked for."""
    born: tuple[Born, ...] = ()

    @property
    def rolls(self) -> list[Roll]:
        return list(rolls_in(self.blocks))

    @property
    def hearers(self) -> Audience:
        """Everyone who learns anything of it."""
        aloud = (b.to for b in self.blocks if isinstance(b, Line) and b.aloud and not self.secret)
        return either(self.to, *aloud, (self.asked,) if self.asked else GM)


class Stretch(Struct, frozen=True):
    """The sealed dice that an entry drew."""

    seal: int
    first: int
    last: int


class Entry(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: int = 0
    """0 for what was never saved."""
    at: str = ""
    status: Status = "live"
    steps: tuple[Step, ...] = ()
    script: Given | None = None
    """What was given for the whole script, if it is one."""
    reports: tuple[Report, ...] = ()
    by: str = ""
    """The id of the player who asked for it; "" is the GM."""
    origin: int = 0
    """The entry that this was first logged as, before any amendment."""
    told: int = 0
    """The id of the original entry, if this is a rerun with the same result; else its own id."""
    amends: int = 0
    """The entry that this one replaces."""
    rerun: bool = False
    """It was replaced only because an earlier entry was amended."""
    differs: Audience = GM
    """Those for whom an amendment has changed it."""
    release: str = ""
    """The release that played it. Those before 0.3.0 left this empty."""
    what_if: bool = False
    stretch: Stretch | None = None

    @property
    def waits(self) -> bool:
        return bool(self.reports and self.reports[-1].question)

    @property
    def void(self) -> bool:
        return self.status == "aside" and bool(self.steps)

    @property
    def hearers(self) -> Audience:
        return either(*(report.hearers for report in self.reports))
