"""Log entries as blocks and as JSON, for one viewer."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from msgspec import structs

from dantian.campaign.entry import Entry
from dantian.campaign.seat import asked
from dantian.engine import EVERYONE, Audience, Block, Grid, Heading, Line
from dantian.engine.audience import Viewer, both, only
from dantian.engine.blocks import Folded, Roll
from dantian.engine.choices import Question
from dantian.engine.report import Call, Change, Report
from dantian.names import listed


def heard_reports(entry: Entry, viewer: Viewer | None) -> list[Report]:
    reports = []
    for report in entry.reports:
        question = report.question
        mine = question is not None and viewer is not None and asked(viewer, question.who)
        heard = report.as_heard(viewer)
        if heard is None and mine and viewer and len(viewer.names) == 1:
            heard = Report(call=Call("answer"), title="A question")
        if heard is not None and (mine or heard.question):
            question = heard_question(question, viewer)
            heard = structs.replace(heard, question=question, waiting=report.waiting)
        if heard is not None:
            reports.append(heard)
    return reports


def in_log(entry: Entry, viewer: Viewer | None) -> bool:
    """Players read an amended entry only as corrected, since the mistake may have been a secret."""
    return bool(heard_reports(entry, viewer)) and (viewer is None or entry.status != "amended")


def heard_question(question: Question | None, viewer: Viewer | None) -> Question | None:
    """A question is read by whoever must answer it. Others learn only that play waits."""
    if question is None or asked(viewer, question.who):
        return question
    return Question(who=None, text="", kind="text")


def _actor(entry: Entry, viewer: Viewer | None) -> str:
    """The player who asked for an entry, unless the viewer only overheard what followed."""
    return entry.by if viewer is None or viewer.hears(entry.reports[0].to) else ""


def marks_of(entry: Entry, viewer: Viewer | None) -> tuple[str, ...]:
    marks = {
        "what-if, not saved": entry.what_if,
        "undone": entry.status == "undone",
        "amended later": entry.status == "amended",
        "void": entry.status == "aside" and bool(entry.calls),
        f"amends entry {entry.amends}": entry.amends and not entry.rerun,
        f"entry {entry.amends} rerun after an amendment": entry.rerun,
        f"by {entry.by}": _actor(entry, viewer),
    }
    return tuple(mark for mark, holds in marks.items() if holds)


def entry_blocks(
    entry: Entry, viewer: Viewer | None, *, numbered: bool = False, prompts: bool = True
) -> Iterator[Block]:
    for report in heard_reports(entry, viewer):
        marks: tuple[str, ...] = (f"entry {entry.id}",) if numbered and entry.id else ()
        marks += marks_of(entry, viewer) + (tuple(only(report.to)) if report.to else ("secret",))
        yield Heading(report.title, marks)
        if report.call.note:
            yield Line(report.call.note)
        if report.call.rules:
            yield Line(f"House rules for this action only: {', '.join(report.call.rules)}")
        yield from (_within(block, report.to) for block in report.blocks)
        yield from _dropped(report)
        if report.question:
            yield from islice(question_blocks(report.question), None if prompts else 1)


def _within(block: Block, to: Audience) -> Block:
    """The block, unmarked if all who hear the report hear it too."""
    aloud = isinstance(block, Line) and block.aloud
    return structs.replace(block, to=EVERYONE) if both(to, block.to) == to and not aloud else block


def _dropped(report: Report) -> Iterator[Block]:
    for roll in report.rolls:
        if faces := [str(face) for wave in roll.spare for face in wave.faces]:
            yield Line(f"Dropped from {roll.label or roll.notation}: {' '.join(faces)}", to=roll.to)
    for roll in report.dropped:
        yield structs.replace(roll, label=f"Dropped: {roll.label}")


def question_blocks(question: Question) -> Iterator[Block]:
    if not question.text:
        yield Line("Waiting for a choice.")
        return
    yield Line(f"Waiting for {question.who or 'the GM'}: {question.text}")
    if question.hints:
        yield Grid(("Answer", ""), tuple((o, question.hints.get(o, "")) for o in question.options))
    else:
        yield Line(f"Answer with {question.wanted}.")


def change_json(change: Change) -> dict[str, Any]:
    return {
        "who": change.who,
        "field": change.field,
        "before": change.before,
        "after": change.after,
    }


def _roll_json(roll: Roll) -> dict[str, Any]:
    document = {"label": roll.label, "notation": roll.notation, "faces": roll.faces}
    extras = {"sealed": roll.stretches, "dropped": [f for wave in roll.spare for f in wave.faces]}
    return (
        document
        | {"value": roll.value, "dice": listed(roll.origins)}
        | {key: value for key, value in extras.items() if value}
    )


def question_json(question: Question, id: str) -> dict[str, Any]:
    document: dict[str, Any] = {"id": id, "who": question.who or "GM", "question": question.text}
    document |= {"kind": question.kind, "options": question.options}
    if question.kind in ("number", "division"):
        document |= {"low": question.low, "high": question.high}
    return document | ({"hints": question.hints} if question.hints else {})


def _unfolded(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield from _unfolded(block.blocks) if isinstance(block, Folded) else [block]


def report_json(report: Report) -> dict[str, Any]:
    lines = [block for block in _unfolded(report.blocks) if isinstance(block, Line)]
    document: dict[str, Any] = {"action": report.call.action, "title": report.title}
    if report.question:
        document["pending"] = question_json(report.question, report.waiting)
    else:
        document["result"] = report.result
    document |= {
        "rolls": [_roll_json(roll) for roll in report.rolls],
        "changes": [change_json(change) for change in report.changes],
        "lines": [line.text for line in lines],
        "house_rules": list(dict.fromkeys(rule for line in lines for rule in line.house)),
    }
    extras = {
        "note": report.call.note,
        "secret": not report.to,
        "dropped": [_roll_json(roll) for roll in report.dropped],
        "tables": [_grid_json(block) for block in report.blocks if isinstance(block, Grid)],
    }
    return document | {key: value for key, value in extras.items() if value}


def _grid_json(grid: Grid) -> dict[str, Any]:
    return {"caption": grid.caption, "header": grid.header, "rows": grid.rows}


def entry_json(entry: Entry, viewer: Viewer | None) -> dict[str, Any]:
    """One action as the contract gives it. A script has its actions under `steps`."""
    steps = [report_json(report) for report in heard_reports(entry, viewer)]
    scripted = len(entry.reports) > 1 or any(call.line for call in entry.calls)
    if scripted or not steps:
        document: dict[str, Any] = {"action": "run" if scripted else None}
        document |= _last(steps, "pending") or _last(steps, "result") or {"result": {}}
        document |= {key: [x for step in steps for x in step[key]] for key in ("rolls", "changes")}
        document["steps"] = steps
    else:
        (document,) = steps
    if entry.id:
        document |= {"entry": entry.id, "at": entry.at, "status": entry.status}
    extras = {"what_if": entry.what_if, "amends": entry.amends, "by": _actor(entry, viewer)}
    return document | {key: value for key, value in extras.items() if value}


def _last(steps: Sequence[dict[str, Any]], key: str) -> dict[str, Any]:
    return {key: steps[-1][key]} if steps and key in steps[-1] else {}
