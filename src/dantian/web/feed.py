"""Log entries and waiting questions as the pages show them: the outcome first."""

from collections.abc import Sequence
from dataclasses import dataclass

from dantian.engine import Block, Heading, Line, Network, Panels, Zones
from dantian.engine.blocks import Roll, unfolded
from dantian.mentions import as_written
from dantian.seat import Answer, Play, Seat
from dantian.seat.log.entries import EntryView, QuestionView

_BRIEF, _LONG = 8, 30
_BEFORE_A_QUESTION = 4
_DRAWN = Panels | Zones | Network
_SEARCHED = (4, 60)


@dataclass(frozen=True)
class Told:
    view: EntryView
    heading: Heading
    brief: list[Block]
    whole: list[Block]
    """Empty if the brief telling has it all."""
    amendable: dict[int, str]
    """The lines that can be amended, with their titles; 0 stands for an entry that is no script."""

    @property
    def is_long(self) -> bool:
        """Too long to send with every page, as a whole duel is."""
        return sum(1 for _ in unfolded(self.whole)) > _LONG


@dataclass(frozen=True)
class Asked:
    title: str
    question: QuestionView
    yours: bool
    before: list[Block]
    """What had just been rolled and said when it was asked."""
    takes_move: bool = False
    """Its answer is a command, as for a write-in."""


def _body(view: EntryView) -> list[Block]:
    """An entry's blocks, up to the prompt of an open question, which has its own place."""
    blocks = view.blocks()
    if view.pending and not view.pending.answered:
        prompts = (n for n, b in enumerate(blocks) if _is_prompt(b))
        return blocks[: max(prompts, default=len(blocks))]
    return blocks


def _is_prompt(block: Block) -> bool:
    return isinstance(block, Line) and block.text.startswith("Waiting for ")


def _reports(blocks: Sequence[Block]) -> list[list[Block]]:
    """The blocks under each heading, with that heading first."""
    reports: list[list[Block]] = []
    for block in blocks:
        if isinstance(block, Heading) or not reports:
            reports.append([])
        reports[-1].append(block)
    return reports


def _in_brief(report: list[Block]) -> list[Block]:
    """A heading with every outcome under it; or with all that it has, if none is an outcome."""
    heading, *body = report
    told = [block for block in body if not isinstance(block, _DRAWN)]
    outcomes = [b for b in unfolded(told) if b.role == "outcome" and not isinstance(b, _DRAWN)]
    return [heading, *(outcomes or (told if len(told) <= _BRIEF else ()))]


def told(seat: Seat, view: EntryView) -> Told:
    heading, *body = blocks = _body(view) or [Heading("Done")]
    assert isinstance(heading, Heading)
    _, *brief = (block for report in _reports(blocks) for block in _in_brief(report))
    cited = any(isinstance(block, Line) and block.house for block in brief)
    steps = view.source.steps if seat.is_gm and view.status == "live" else ()
    titles = {report.line: as_written(report.title) for report in reversed(view.source.reports)}
    amendable = {
        step.line: titles.get(step.line) or f"line {step.line}"
        for step in steps
        if (isinstance(step, Answer) and len(steps) == 1 and _has_form(seat, view.action or ""))
        or (isinstance(step, Play) and _has_form(seat, step.action))
    }
    return Told(view, heading, brief, body if cited or brief != body else [], amendable)


def _has_form(seat: Seat, id: str) -> bool:
    return id in seat.actions and not seat.actions[id].edit


def newest_first(seat: Seat, entries: Sequence[EntryView]) -> list[Told]:
    return [told(seat, view) for view in reversed(entries)]


def questions(seat: Seat) -> list[Asked]:
    """The waiting questions, the seat's own first."""
    asked = []
    for each in seat.waiting():
        asker = _asker(seat, each.question) if each.yours else None
        topic = asker.question.topic if asker and asker.question else ""
        before = _before(asker) if asker else []
        asked.append(Asked(each.title, each.question, each.yours, before, topic == "command"))
    return sorted(asked, key=lambda each: not each.yours)


def _asker(seat: Seat, question: QuestionView) -> EntryView | None:
    for count in _SEARCHED:
        for view in reversed(seat.log(count).entries):
            if view.pending and view.pending.id == question.id and view.status == "live":
                return seat.entry(view.entry)
    return None


def _before(asker: EntryView) -> list[Block]:
    """The end of the action that asks. Those before it in a script may be someone else's."""
    *_, last = _reports(_body(asker)) or [[]]
    said = [block for block in unfolded(last) if isinstance(block, Line | Roll)]
    recent: list[Block] = [*said[-_BEFORE_A_QUESTION:]]
    if any(isinstance(block, Roll) for block in recent):
        return recent
    return [*[b for b in said if isinstance(b, Roll)][-1:], *recent[-2:]]
