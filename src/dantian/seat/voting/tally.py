"""A pasted tally as its entries, with the counts that the forum printed. No votes are counted.

Each line of the paste is a line of an entry, a count, a task's heading, or else is set aside with
the reason.

>>> (entry,) = read_tally("[X] Plan Run\\n-[X] Flee\\n3 votes").entries
>>> entry.name, entry.count
('Run', 3)
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from dantian.errors import Invalid
from dantian.names import fold, tidy
from dantian.play.vote import NO_VOTE, VOTER, Unplayed
from dantian.reading import markup

_QUOTED = "It is quoted."
_MOST_CHARACTERS = 500_000
_DASH_DEPTH = 100
"""A dash nests a line deeper than any indent does."""

_DASH = re.compile("[\u2010-\u2015−-]")
_LEAD = re.compile(r"[\s•◦▪‣◈*_\ufe0e\ufe0f\u2010-\u2015−-]*")
_BOX = re.compile(
    r"""[\[({【\uff3b]\s*(?P<tick>[x×\u0445✓✔✗✘✕✖☒☑✅+])[\ufe0e\ufe0f]?\s*[\])}】\uff3d]
      | (?P<bare>[☒☑✅✔✓])
      | \[\s*(?P<score>\d{1,3})\s*%\s*\] | \[\s*\#?(?P<number>\d{1,5})\s*\]
      | (?P<against>\[\s*-\s*\]) | (?P<empty>\[\s*\]|☐)
      | (?P<count>\d{1,5})(?:\ votes?)?[\s:–—-]+(?=\[) | \[(?P<task>[^\[\]]{1,40})\](?=\s*\S)""",
    re.IGNORECASE | re.VERBOSE,
)
_WORDED = r"""(?:(?:no\.?|number|\#)\ of\ )?(?:votes?|voters?|supporters?)\s*[:=]\s*(\d{1,5})
    | (\d{1,5})\s*(?:votes?|voters?|(?:people|persons?)\ ha(?:ve|s)\ voted)"""
_COUNT = re.compile(
    rf"(?:spoiler:\s*)?[\[(]?(?:{_WORDED}|voters?\s*\((\d{{1,5}})\)|(\d{{1,5}}))[\])]?\.?",
    re.IGNORECASE | re.VERBOSE,
)
_COUNT_AFTER = re.compile(
    rf"(?:[\s:|–—-]+[\[(]?(?:{_WORDED})[\])]? | \s\[(\d{{1,5}})\] | \t(\d{{1,5}}))$",
    re.IGNORECASE | re.VERBOSE,
)
_PLAN = re.compile(r"[\W_]*(?:(?:base|proposed|battle) )?plan(?:\s*[:–—-]\s*|\s+)(.*\w.*)", re.I)
_TASK = re.compile(r"task:\s*(.{1,40})|\[([^\[\]]{2,40})\]:?", re.IGNORECASE)
_STRUCK_LETTER = "\u0336"
_TAIL = 60
_VOTER = re.compile(r"[^\s:]+(?: [^\s:]+){0,3}")


class VoteLine(NamedTuple):
    number: int
    """Counts the vote's lines from 1."""
    depth: int
    words: str
    ticks: int
    """`[X][X]` has two, and a line whose mark was forgotten has none."""
    task: str = ""
    empty: bool = False
    """Its box was left empty."""


@dataclass
class TallyEntry:
    """A plan, or some lines that were voted for together."""

    name: str = ""
    """A plan's."""
    depth: int = 0
    task: str = ""
    lines: list[VoteLine] = field(default_factory=list)
    count: int | None = None
    standing: str = ""
    """Its count, rank or score, in words."""


class Tally(NamedTuple):
    entries: list[TallyEntry]
    asides: list[Unplayed]

    @property
    def counted(self) -> bool:
        return any(entry.count is not None for entry in self.entries)


@dataclass
class _Row:
    """One line of the paste, taken apart."""

    text: str
    words: str = ""
    depth: int = 0
    ticks: int = 0
    empty: bool = False
    task: str = ""
    plan: str = ""
    count: int | None = None
    """On the line itself."""
    number: int | None = None
    """In its box: a count or a rank."""
    score: int | None = None
    apart: bool = False
    why: str = ""
    """Why it cannot count."""


def read_tally(text: str, on_ballot: Callable[[str], bool] = lambda words: False) -> Tally:
    """`on_ballot` tells an option, such as "Plan the theft", from a plan's name or a task."""
    if len(text) > _MOST_CHARACTERS:
        raise Invalid("That is too long for a vote. Paste only the tally.")
    rows = [row for line in markup.lines_of(text) for row in _rows(line, on_ballot)]
    _void_beneath(rows)
    _settle_counts(rows)
    tally = Tally([], [])
    _gather(rows, tally, on_ballot)
    return tally._replace(entries=_nested(tally.entries))


def _rows(line: markup.Line, on_ballot: Callable[[str], bool]) -> Iterator[_Row]:
    struck = "It is struck out."
    yield from (_Row(tidy(words.text), why=struck) for words in line.struck if words.text.strip())
    if line.style == markup.RULE or not line.text:
        return
    row = _taken_apart(line, on_ballot)
    if line.quoted:
        row.why = _QUOTED
    elif _STRUCK_LETTER in line.text:
        row.why = struck
    if row.words or row.count is not None or not line.struck:
        yield row


def _taken_apart(line: markup.Line, on_ballot: Callable[[str], bool]) -> _Row:
    text, row = line.text, _Row(tidy(line.text), apart=line.apart)
    at = _past_lead(text, 0)
    dashes = len(_DASH.findall(line.lead + text[:at]))
    row.depth = _DASH_DEPTH * dashes + min(line.indent // 2, _DASH_DEPTH - 1)
    if not dashes and (count := _COUNT.fullmatch(text[at:].strip(" *_"))):
        row.count = _figure(count)
        return row
    while box := _BOX.match(text, at):
        if box["task"] and (row.task or on_ballot(text[at:])):
            break
        _fill(row, box)
        at = _past_lead(text, box.end())
    words = text[at:]
    if row.ticks and (count := _COUNT_AFTER.search(words, max(len(words) - _TAIL, 0))):
        words, row.count = words[: count.start()], _figure(count)
    row.words = tidy(words).strip(" *")
    if (plan := _PLAN.fullmatch(row.words)) and not on_ballot(row.words):
        row.plan = plan[1].strip(' .*_"“”◈')
    return row


def _past_lead(text: str, at: int) -> int:
    lead = _LEAD.match(text, at)
    return lead.end() if lead else at


def _figure(found: re.Match[str]) -> int:
    return int(found[found.lastindex or 0])


def _fill(row: _Row, box: re.Match[str]) -> None:
    match box.lastgroup:
        case "tick" | "bare":
            alone = row.number is None and row.score is None
            row.ticks = row.ticks + 1 if alone else max(row.ticks, 1)
        case "number":
            row.number, row.ticks = int(box["number"]), max(row.ticks, 1)
        case "score":
            row.score, row.ticks = int(box["score"]), max(row.ticks, 1)
        case "count":
            row.count = int(box["count"])
        case "task":
            row.task = tidy(box["task"])
        case "empty":
            row.empty = True
        case "against":
            row.why = "It is a vote against."
    if 0 in (row.score, row.number):
        row.why = "It was scored 0."


def _void_beneath(rows: Sequence[_Row]) -> None:
    """What stands under a line that was scored 0, or voted against, goes with it."""
    void = None
    for row in (row for row in rows if row.words and row.why != _QUOTED):
        if void and row.depth > void.depth:
            row.why = void.why
        else:
            void = row if row.why else None


def _is_count(row: _Row) -> bool:
    return row.count is not None and not (row.words or row.why)


def _settle_counts(rows: list[_Row]) -> None:
    """Some forums print a count above its entry. Move each such count onto the entry's line."""
    votes = [n for n, row in enumerate(rows) if row.ticks and not row.why]
    if not votes or not any(map(_is_count, rows[: votes[0]])):
        return
    if any(map(_is_count, rows[votes[-1] :])):
        # A count stands at both ends, so any that opens the paste belongs to nothing.
        return
    count = None
    for row in rows:
        if _is_count(row):
            count, row.text = row.count, ""
        elif row.ticks and not row.why and count is not None:
            row.count, count = count, None
    rows[:] = [row for row in rows if row.text]


def _gather(rows: Sequence[_Row], tally: Tally, on_ballot: Callable[[str], bool]) -> None:
    """Deal the lines into entries. A count on a line of its own closes the entry above it."""
    blocks = any(map(_is_count, rows))
    plans_ticked = any(row.plan and row.ticks for row in rows)
    openers: list[tuple[TallyEntry, _Row]] = []
    entry: TallyEntry | None = None
    task, closed, number = "", True, 0
    unnamed = 0  # Of the last count's voters.
    for row in rows:
        if row.count is not None:
            unnamed = row.count
        if _is_count(row) and entry:
            if not closed and entry.count is None:
                entry.count = row.count
            closed = True
            continue
        heading = None if row.ticks or row.why else _TASK.fullmatch(row.text)
        # A voter's name can be in brackets too.
        if heading and (heading[1] or row.apart or not (entry and closed)):
            task, entry, closed = heading[1] or heading[2], None, True
            continue
        plan = entry if entry and entry.name else None
        beneath = entry is not None and row.depth > entry.depth
        opens_plan = bool(row.plan and (row.ticks or not plans_ticked) and not (plan and beneath))
        # In a plan, a line whose mark was forgotten is asked about, not dropped.
        forgotten = (beneath and row.depth >= _DASH_DEPTH and not closed) or (
            plan and not closed and (_is_bare(plan) or on_ballot(row.words))
        )
        if row.why or not row.words or not (row.ticks or opens_plan or forgotten):
            voters = _voters(row, on_ballot) if entry and entry.count is not None else []
            if 0 < len(voters) <= unnamed:
                tally.asides.extend(Unplayed(name, VOTER) for name in voters)
                unnamed -= len(voters)
            else:
                tally.asides.append(Unplayed(row.text, row.why or NO_VOTE))
            if row.why not in ("", _QUOTED) and row.plan and not beneath:
                entry, closed = None, True
            continue
        if entry is None or opens_plan or _opens_entry(row, entry, closed=closed, blocks=blocks):
            name = row.plan if opens_plan else ""
            entry, closed = TallyEntry(name, row.depth, row.task or task, count=row.count), False
            tally.entries.append(entry)
            openers.append((entry, row))
        if not opens_plan:
            number += 1
            line = VoteLine(number, row.depth, row.words, row.ticks, row.task or task, row.empty)
            if row.ticks and _is_bare(entry):
                # What stood unmarked between a plan's name and its votes was only talk.
                talk = [each for each in entry.lines if each.depth < _DASH_DEPTH]
                talk = [each for each in talk if not on_ballot(each.words)]
                tally.asides.extend(Unplayed(each.words, NO_VOTE) for each in talk)
                entry.lines = [each for each in entry.lines if each not in talk]
            entry.lines.append(line)
    _count_from_boxes(openers)


def _voters(row: _Row, on_ballot: Callable[[str], bool]) -> list[str]:
    """The names on a line under a count; none if it may be talk, or a vote that lacks its mark."""
    names = [name.strip() for name in row.text.split(",")]
    if row.why or row.empty or row.plan or not all(map(_VOTER.fullmatch, names)):
        return []
    return [] if on_ballot(row.words) else names


def _is_bare(entry: TallyEntry) -> bool:
    return not any(line.ticks for line in entry.lines)


def _opens_entry(row: _Row, entry: TallyEntry, *, closed: bool, blocks: bool) -> bool:
    if row.depth > entry.depth:
        return not entry.name and (closed or row.count is not None)
    if closed or row.count is not None:
        return bool(row.ticks)
    if entry.name and row.number is None and row.score is None:
        # A plan's lines may all stand level with its name.
        nested = any(line.depth > entry.depth for line in entry.lines)
        return bool(row.ticks) and nested and not blocks
    return bool(row.ticks) and not blocks and (entry.count is None or row.number is not None)


def _count_from_boxes(openers: Sequence[tuple[TallyEntry, _Row]]) -> None:
    """With no other counts, `[14]` is a count, `[1]` then `[2]` are ranks, and `[75%]` a score."""
    # A plain tick among them shows that these are only marks.
    boxed = all(e.count is None and (row.score or row.number) for e, row in openers)
    numbered = [(fold(e.task), row.number) for e, row in openers if row.number is not None]
    steps = [(a[1], b[1]) for a, b in pairwise(numbered) if a[0] == b[0]]
    ranked = bool(steps) and numbered[0][1] == 1 and all(b == a + 1 for a, b in steps)
    for entry, row in openers:
        if boxed and row.score is not None:
            entry.count, entry.standing = row.score, f"{row.score}%"
        elif boxed and row.number is not None and ranked:
            entry.count, entry.standing = len(numbered) + 1 - row.number, f"rank {row.number}"
        elif boxed and any(number > 1 for _, number in numbered):
            entry.count = row.number
        if entry.count is not None and not entry.standing:
            entry.standing = "1 vote" if entry.count == 1 else f"{entry.count} votes"


def _nested(entries: Sequence[TallyEntry]) -> list[TallyEntry]:
    """A count by line gives sub-votes their own counts. Each is then an entry with the line above
    it, and has that line's count if most of its voters took it or if it led its rivals."""
    families: list[list[TallyEntry]] = []
    for entry in entries:
        parent = families[-1][0] if families else None
        if not parent or parent.name or entry.name or entry.depth <= parent.depth:
            families.append([entry])
        elif entry.count is None:
            parent.lines += entry.lines
        else:
            families[-1].append(entry)
    nested = []
    for parent, *subs in families:
        most = max((sub.count or 0 for sub in subs), default=0)
        leaders = [sub for sub in subs if sub.count == most]
        clear = len(leaders) == 1 and (len(subs) > 1 or 2 * most > (parent.count or 0))
        taken = [s for s in subs if 2 * (s.count or 0) > (parent.count or 2 * most)]
        taken = taken or (leaders if clear else [])
        nested.append(replace(parent, lines=parent.lines + [x for s in taken for x in s.lines]))
        nested += [replace(sub, count=0) for sub in subs if sub not in taken]
    return nested
