"""From a page that has been read, the template of each character's stretch of it."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any
from zlib import crc32

from dantian.engine.sheets import GMS_OWN
from dantian.engine.world import World
from dantian.names import fold, same
from dantian.reading.markup import Plain
from dantian.sheets.importing import cells
from dantian.sheets.importing.draft import Claim, Draft, Write
from dantian.sheets.importing.front_page import tags
from dantian.sheets.importing.front_page.holdings import WORKED_OUT, Holdings, Path, at
from dantian.sheets.importing.front_page.marking import Given, Marks
from dantian.sheets.importing.front_page.respelling import is_number
from dantian.sheets.importing.front_page.tags import Span
from dantian.sheets.importing.front_page.template import Blank, Entry, Piece, Slot, Template
from dantian.sheets.importing.intake import Intake
from dantian.sheets.layout import Sight

_NOWHERE = (0, 0)


@dataclass
class _Thing:
    """The claims that are about one entry."""

    field: str
    name: str
    section: str

    def __post_init__(self) -> None:
        self.claims: list[Claim] = []


def templates(
    intake: Intake, source: str, world: World, withheld: Iterable[int]
) -> dict[str, Template]:
    """By the names that the page gives. `world` has the sheets as they were read, and the lines
    that are `withheld` are left out with those that are the GM's."""
    return dict(_Page(intake, source, world, withheld).templates())


def is_withheld(claim: Claim) -> bool:
    """Whether a line went where only the GM reads, and not for want of a better place."""
    fields = {write.path[0] for write in claim.writes}
    return claim.private or (claim.understood and bool(fields) and fields <= GMS_OWN.keys())


class _Page:
    def __init__(self, intake: Intake, source: str, world: World, withheld: Iterable[int]) -> None:
        self.intake, self.source, self.sight = intake, source, Sight(world)
        self.starts = [0, 0, *(end.end() for end in re.finditer(r"\r\n?|\n", source))]
        """Where each line begins, by its number."""
        self.marks = Marks(source)
        self.words = {claim: self._own(claim) for claim in intake.claims if claim.words.text}
        spans = sorted(words.source_span() for words in self.words.values() if words.text)
        self.firsts = [start for start, _ in spans]
        hidden = {*withheld, *intake.private_lines}
        self.cuts = self._cuts(hidden)
        self.claims = [c for c in intake.claims if c.origin.line not in hidden]
        self.names = cache(lambda section: {fold(name): name for name in world.names(section)})

    def _own(self, claim: Claim) -> Plain:
        """Without the label that a table's cell has borrowed from its column."""
        words, start = claim.words, self.starts[claim.origin.line]
        return words[next((n for n, at in enumerate(words.places) if at >= start), 0) :]

    def _line(self, number: int) -> Span:
        return tags.line_round(self.source, self.starts[number], self.starts[number])

    def _cuts(self, numbers: set[int]) -> list[Span]:
        """Each run of withheld lines, with the spoiler or the table that held nothing else."""
        spans = [*map(self._line, numbers)]
        spans += (w.source_span() for c, w in self.words.items() if c.origin.line in numbers)
        runs = list[Span]()
        for start, end in sorted(spans):
            if runs and not tags.has_words(self.source[runs[-1][1] : start]):
                start, end = runs[-1][0], max(end, runs.pop()[1])
            runs.append((start, end))
        return [tags.own_lines(self.source, *run) for run in runs]

    def _holdings(self, draft: Draft) -> Holdings | None:
        name = self.names(draft.section).get(fold(draft.first_name))
        return Holdings(self.sight, (draft.section, name)) if name else None

    def templates(self) -> Iterator[tuple[str, Template]]:
        stretches, owners = self._stretches()
        claims = defaultdict[int, list[Claim]](list)
        for claim in self.claims:
            claims[bisect_left(owners, (claim.origin.line + 1,)) - 1].append(claim)
        lower, page = self.source.lower(), crc32(self.source.encode(errors="replace"))
        markup = "markdown" if re.search(r"(?m)^#+ |\*\*|^\|", lower) else ""
        markup = "bbcode" if re.search(r"\[/\w+\]", lower) else markup
        for number, (draft, span, parts) in enumerate(stretches):
            own = self._holdings(draft)
            assert own
            found: dict[Span, Piece] = {}
            for part in parts:
                found |= self._part(own, draft, owners[part][1], claims[part])
            listed = any(isinstance(p, Entry) and not p.field for p in found.values())
            places = [n for _, n in self.sight.world.every_key(self._places())] if listed else []
            pieces = self._laid(span, found)
            yield (
                draft.first_name,
                Template(
                    own.key[1], pieces, own.fields, markup, page, number, len(stretches), places
                ),
            )

    def _places(self) -> list[str]:
        return [kind.section for kind in self.intake.game.places]

    def _stretches(self) -> tuple[list[tuple[Draft, Span, list[int]]], list[tuple[int, Any]]]:
        """Each character's, from their first line to the next character's, with its parts."""
        parts, found = self.intake.parts, list[tuple[Draft, int, list[int]]]()
        waiting = list[int]()
        for number, (line, draft) in enumerate(parts):
            character = draft and draft.section in self.intake.game.characters
            if draft and character and (not found or found[-1][0] is not draft):
                found.append((draft, self.starts[line] if found else 0, waiting))
                waiting = []
            (found[-1][2] if found else waiting).append(number)
        ends = [start for _, start, _ in found[1:]] + [len(self.source)]
        stretches = [(d, (s, e), own) for (d, s, own), e in zip(found, ends, strict=False)]
        return [each for each in stretches if self._holdings(each[0])], parts

    def _part(
        self, own: Holdings, holder: Draft, draft: Draft | None, claims: Sequence[Claim]
    ) -> dict[Span, Piece]:
        things, found = dict[tuple[str, str], _Thing](), dict[Span, Piece]()
        loose, followed = list[Claim](), set[Claim]()
        for claim in (claim for claim in claims if claim in self.words):
            thing = self._thing(own, holder, claim)
            if draft and draft is not holder:
                thing = _Thing("", draft.first_name, draft.section)
            if claim in followed:
                continue
            if thing:
                first = things.setdefault((thing.field or thing.section, fold(thing.name)), thing)
                # What the page says of it again, far away, is an entry of its own.
                if first.claims and claim.origin.line > first.claims[-1].origin.line + 2:
                    first = (
                        things.setdefault((str(len(things)), ""), thing) if thing.field else first
                    )
                first.claims += [claim, *(c for c in claim.followers if c in self.words)]
                followed.update(claim.followers)
            else:
                loose.append(claim)
        headings = [claim for claim in loose if not claim.writes and not claim.doubt]
        for thing in things.values():
            found |= self._entry(own, holder, thing, headings)
        for claim in loose:
            if claim.empty_list and own.is_list(claim.empty_list):
                span = self.words[claim].source_span()
                found[span] = Blank(claim.empty_list, self.source[slice(*span)])
            elif not claim.doubt:
                found |= self.marks.mark(self._given_of_sheet(own, holder, claim))
        return found

    def _thing(self, own: Holdings, holder: Draft, claim: Claim) -> _Thing | None:
        """The entry that a claim begins, if it begins one."""
        if claim.begins and own.is_list(claim.begins[0]) and not claim.doubt:
            return _Thing(*claim.begins, own.section_of(claim.begins[0]))
        writes = [w for w in claim.writes if w.path[0] not in GMS_OWN and not claim.doubt]
        for write in (write for write in writes if write.draft is holder):
            names = write.path[1:2] or cells.entry_names(write.value)
            if own.is_list(write.path[0]) and len(names) == 1:
                return _Thing(write.path[0], names[0], own.section_of(write.path[0]))
        if writes and all(write.draft is not holder for write in writes):
            return _Thing("", writes[0].draft.first_name, writes[0].draft.section)
        return None

    def _given_of_sheet(self, own: Holdings, holder: Draft, claim: Claim) -> Iterator[Given]:
        words = self.words[claim]
        for write in claim.writes:
            if write.draft is holder and write.path[0] not in GMS_OWN:
                path = write.path
                # Anam is kept by aspect, and a page gives the sum.
                total = (WORKED_OUT, "values", *path)
                if isinstance(own.at(path), dict) and is_number(own.at(total)):
                    if isinstance(write.value, dict):
                        yield Given(total, own.at(total), _NOWHERE, words)
                    else:
                        path = total
                yield _given(path, own.at(path), write, words)
        for path in ((WORKED_OUT, *path) for path in claim.worked_out):
            yield Given(path, own.at(path), _NOWHERE, words)

    def _entry(
        self, own: Holdings, holder: Draft, thing: _Thing, headings: Sequence[Claim]
    ) -> dict[Span, Piece]:
        if thing.field:
            entries = own.entries(thing.field)
            name = thing.name if thing.name in entries else same(thing.name, entries)
            was = entries[name] if name else None
        else:
            name = self.names(thing.section).get(fold(thing.name))
            was = Holdings(self.sight, (thing.section, name)).fields if name else None
        if not (name and was):
            return {}
        spans = [self.words[claim].source_span() for claim in thing.claims]
        span, inline = self._extent(min(spans)[0], max(end for _, end in spans))
        slots = self.marks.mark([Given(("name",), name, _NOWHERE, self.words[thing.claims[0]])])
        given = [*self._given_of_entry(holder, thing, was)]
        slots |= self.marks.mark(given)
        marked = {slot.path[0] for slot in slots.values()}
        unmarked = [each for each in given if each.path[0] not in marked]
        unread = [span for claim in thing.claims for span in claim.remarks]
        unread += (self.words[claim].source_span() for claim in thing.claims if claim.doubt)
        slots |= self.marks.mark_remarks(unread)
        remarks = tuple(self.source[slice(*span)] for span in unread)
        pieces: Any = self._laid(span, slots)
        heading = self._heading(unmarked, headings, thing.claims[0].origin.line)
        return {
            span: Entry(thing.field, name, pieces, thing.section, was, inline, remarks, heading)
        }

    def _given_of_entry(
        self, holder: Draft, thing: _Thing, was: Mapping[str, Any]
    ) -> Iterator[Given]:
        for claim in (claim for claim in thing.claims if not claim.doubt):
            words = self.words[claim]
            if claim.as_it_is and not claim.writes and "value" in was:
                yield Given(("value",), was["value"], _NOWHERE, words)
            for write in (*claim.writes, *claim.echoes):
                path = write.path
                if write.draft is holder and (path[0] != thing.field or not path[1:]):
                    continue
                if write.draft is holder:
                    path = path[2:] or (() if isinstance(write.value, dict) else ("value",))
                if path and (path[0] in GMS_OWN or path == ("name",)):
                    continue
                if path:
                    yield _given(path, at(was, path), write, words)
                for key in write.value if not path else ():
                    yield Given((key,), at(was, (key,)), _NOWHERE, words)

    def _extent(self, start: int, end: int) -> tuple[Span, bool]:
        """All of an entry's own text, and whether others' words stand on its lines."""
        first, last = tags.line_round(self.source, start, end)
        before, after = self.source[first:start], self.source[end:last]
        crowded = bisect_left(self.firsts, last) > bisect_left(self.firsts, end) or (
            bisect_left(self.firsts, first) < bisect_left(self.firsts, start)
        )
        labelled = tags.has_words(re.sub(r"^\W*\d+[.)] ", "", before)) and not re.search(
            r"(?i)\bname\b", before
        )
        if not (crowded or labelled):
            return tags.own_lines(self.source, start, end), False
        for opening, closing in (("[*]", r"(?=\[\*\]|\[/list\]|$)"), ("[tr]", r"\[/tr\]")):
            begins, ends = before.lower().rfind(opening), re.search(closing, after.lower())
            if begins >= 0 and ends and not tags.has_words(before[begins:] + after[: ends.end()]):
                return (first + begins, end + ends.end()), False
        return tags.with_markup(self.source, start, end), True

    def _heading(
        self, unmarked: Sequence[Given], headings: Sequence[Claim], line: int
    ) -> list[str | Slot]:
        above = bisect_left(headings, line, key=lambda claim: claim.origin.line)
        for given in unmarked if above else ():
            words = self.words[headings[above - 1]]
            word = words.text.split()[0]
            if isinstance(given.value, str) and fold(given.value).startswith(fold(word)):
                start, end = words.source_span(0, len(word))
                first, last = tags.own_lines(self.source, start, end)
                slot = Slot(word, given.path, given.value)
                return [self.source[first:start], slot, self.source[end:last]]
        return []

    def _laid(self, span: Span, found: Mapping[Span, Piece]) -> list[Piece]:
        """A stretch of the page in pieces, less what is cut."""
        pieces, place = list[Piece](), span[0]
        for (start, end), piece in sorted(found.items(), key=lambda each: each[0]):
            if start >= place and end <= span[1]:
                pieces += [self._uncut(place, start), piece]
                place = end
        return [piece for piece in (*pieces, self._uncut(place, span[1])) if piece]

    def _uncut(self, start: int, end: int) -> str:
        kept, first = "", max(bisect_left(self.cuts, (start,)) - 1, 0)
        for begins, ends in self.cuts[first : bisect_left(self.cuts, (end,))]:
            if ends > start:
                kept += self.source[start:begins] + tags.without(
                    self.source[max(begins, start) : min(ends, end)]
                )
                kept += tags.CUT
                start = ends
        return kept + self.source[start:end]


def _given(path: Path, value: Any, write: Write, words: Plain) -> Given:
    return Given(path, value, write.span, words, write.value)
