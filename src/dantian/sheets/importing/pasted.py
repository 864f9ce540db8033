"""A sheet as a forum shows it: "Key: value" lines and tables, under headings."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from dantian.engine import Sheet
from dantian.engine.schema.shapes import Fields, Keyed, Many, Text, bare, is_text
from dantian.errors import Invalid
from dantian.names import fold, listed, same, tidy
from dantian.reading import markup
from dantian.reading.markup import END, STRUCK, Item, Line, Table
from dantian.sheets.account import Origin
from dantian.sheets.importing import cells
from dantian.sheets.importing.draft import Claim, Draft
from dantian.sheets.importing.intake import Intake
from dantian.sheets.importing.labels import Spot, field_of, means_name, part_of
from dantian.sheets.importing.outline import (
    LABELLED,
    MARKED,
    Part,
    Posted,
    as_posted,
    labels_in,
    parts_of,
    posted_in,
)
from dantian.sheets.importing.reprint import Leftover, Reprint

_SENTENCE = re.compile(r"(\S+ ){3,}\S+[.!?…\"”]")
_DASHED = re.compile(r"(?:[A-Z]\S* (?:\S+ ){0,3})?[A-Z]\S* [-–—] .+")


def read(intake: Intake, text: str, kind: str | None) -> list[Leftover]:
    """Gives what found no place, which may yet turn out to follow from the rest."""
    leftovers, drafts = list[Leftover](), dict[tuple[str, str], Draft]()
    for part in parts_of(intake, markup.items_of(text)):
        facts = dict(labels_in(intake, part.items))
        section = part.section or kind or intake.likeliest(facts, [part.name])
        _Reader(intake, drafts, leftovers, section, part).read(part.items)
    if not intake.drafts:
        raise Invalid('No sheet was found. Begin one with a line such as "Name: Lan Yue".')
    return leftovers


def _describes(text: str) -> bool:
    """A sentence is about the entry above it, unless it opens with a name of its own and a dash."""
    return bool(_SENTENCE.fullmatch(text)) and not _DASHED.fullmatch(text)


@dataclass
class _Entry:
    """The entry of a list that the lines just now are about, and the sheet that it refers to."""

    name: str
    spot: Spot | None
    section: str | None = None
    defined: bool = False
    """The post gives that sheet's own keys too."""


class _Reader:
    def __init__(
        self,
        intake: Intake,
        drafts: dict[tuple[str, str], Draft],
        leftovers: list[Leftover],
        section: str,
        part: Part,
    ) -> None:
        self._intake, self._drafts, self._leftovers = intake, drafts, leftovers
        self._labels, self._kind = intake.labels(section), intake.game.sheets[section]
        self._own = self._draft(section, part.name) if part.name else None
        self._before = Reprint(intake.world, self._own.old if self._own else None)
        self._heading = Line(0, "")
        self._section: Spot | None = None
        self._entry: _Entry | None = None
        self._prose: tuple[Draft, tuple[str, ...]] | None = None
        if part.line:
            with self._at(part.line.number, part.line.text):
                self._claim.read_as = f"the {self._kind.noun()} {part.name}"
            for mark in part.marks:
                with self._at(part.line.number, mark):
                    self._fact(mark, "yes")

    @contextmanager
    def _at(self, number: int, text: str) -> Iterator[None]:
        with self._intake.claim(Origin(f"line {number}", text, number), self._own) as claim:
            self._claim: Claim = claim
            yield

    def _draft(self, section: str, name: str) -> Draft:
        if (key := (section, fold(name))) not in self._drafts:
            self._drafts[key] = self._intake.draft(section, name, f'{section} "{name}"')
        return self._drafts[key]

    @property
    def _sheet(self) -> Draft:
        if self._own is None:
            raise Invalid('Whose is this? Put a line such as "Name: Lan Yue" before it.')
        return self._own

    def read(self, items: Sequence[Item]) -> None:
        posted, at = posted_in(self._intake.game, items), 0
        while at < len(items):
            item, whole = items[at], posted.get(at)
            at += whole.lines if whole else 1
            if isinstance(item, Table):
                self._table(item)
                continue
            with self._at(item.number, whole.text if whole else item.text):
                self._posted(whole) if whole else self._line(item)

    def _note(self, text: str, read_as: object) -> None:
        self._claim.read_as = "" if self._claim.writes else str(read_as)

    # Lines

    def _line(self, line: Line) -> None:
        if line.style == STRUCK:
            self._claim.read_as, self._claim.understood = "left out, as struck through", False
            return None
        if row := self._row_in_words(line.text):
            self._row(*row)
            self._entry = self._prose = None
            return None
        if line.style == END or self._is_heading(line):
            return self._open(line)
        several = cells.pieces(line.text, ",;|")
        facts = [fact for piece in several if (fact := LABELLED.fullmatch(piece))]
        if facts[1:] and len(facts) == len(several) and all(cells.is_figure(f[2]) for f in facts):
            for fact in facts:
                self._labelled(fact[1], fact[2])
        elif one := LABELLED.fullmatch(line.text):
            self._labelled(one[1].strip(), one[2])
        else:
            self._unlabelled(line)
        return None

    def _is_heading(self, line: Line) -> bool:
        if LABELLED.fullmatch(line.text):
            return False
        if self._heading_spot(line) or line.style == "spoiler":
            return True
        if not self._in_list:
            short = line.apart and len(line.text.split()) < 4 and line.text[-1].isalpha()
            return bool(line.style) or (short and not self._prose)
        if line.style:
            return line.style == self._heading.style and not self._has(line.text)
        plain = not self._heading.style and line.apart and line.text.replace(" ", "").isalpha()
        return plain and self._entry is not None and not self._has(line.text)

    def _has(self, name: str) -> bool:
        """Whether the campaign knows this as an entry of the section's table."""
        assert self._section
        return fold(name) in self._labels.entries.get(self._section.path[0], ())

    def _heading_spot(self, line: Line) -> Spot | None:
        return field_of(self._labels.shape, re.sub(r" \([\d/]+\)$", "", line.text))

    def _open(self, line: Line) -> None:
        self._heading, self._section = line, self._heading_spot(line)
        self._entry = self._prose = None
        if line.text:
            self._note(line.text, f"a heading{f' for {self._section}' if self._section else ''}")

    @property
    def _in_list(self) -> bool:
        return bool(self._section and isinstance(bare(self._section.shape), Keyed | Many))

    @property
    def _half_defined(self) -> bool:
        """The entry's own sheet still lacks a key that it needs, so its lines are not over."""
        entry = self._entry
        draft = (
            entry and entry.defined and self._drafts.get((entry.section or "", fold(entry.name)))
        )
        return bool(draft and set(draft.labels.shape.required) - draft.values.keys())

    def _labelled(self, label: str, text: str) -> None:
        self._prose = None
        if self._entry and self._detail(self._entry, label, text):
            return
        own = self._section and self._section.path[0] in ("about", "counters")
        if self._in_list and (own or self._half_defined or not field_of(self._labels.shape, label)):
            if self._entry and self._entry.defined:
                self._leave(label, text, entry=self._entry.name)
            else:
                self._in_section(f"{label}: {text}", label, text)
            return
        if self._in_list or (self._section and is_text(self._section.shape)):
            self._open(Line(0, ""))
        self._fact(label, text)

    def _unlabelled(self, line: Line) -> None:
        text, entry = line.text, self._entry
        if self._prose and not line.style and not (line.apart and self._in_list):
            draft, path = self._prose
            draft.extend(self._claim, path, text, "\n" * (1 + line.apart))
            self._note(text, ".".join(path))
        elif entry and _describes(text) and self._detail(entry, "description", text):
            pass
        elif self._in_list:
            self._in_section(text)
        elif self._section:
            self._take(self._sheet, self._section, "", text)
        elif (rated := re.fullmatch(r"(\D+?) (?:[-–—] )?(\d\S*)", text)) and self._labels.knows(
            rated[1], [rated[2]]
        ):
            self._fact(rated[1], rated[2])
        else:
            self._leave("", text)

    def _fact(self, label: str, text: str) -> None:
        if self._before.has(label, text):
            self._note(f"{label}: {text}", "as it is")
        elif (keys := self._kind.read_card(label, text)) is not None:
            self._put(self._sheet, (), keys, f"{label}: {text}")
        elif spot := self._labels.spot(label, [text]):
            self._take(self._sheet, spot, label, text)
        else:
            self._leave(label, text)

    def _take(self, draft: Draft, spot: Spot, label: str, text: str, entry: str = "") -> None:
        whole = " by " in fold(label)
        aside = draft.take(self._claim, spot, text, adding=not whole)
        self._prose = (
            (draft, spot.path) if spot.shape == Text() or spot.path[0] == "about" else None
        )
        where = str(spot) if draft is self._own else f"{spot} of {draft.name}"
        if aside:
            self._leave(label, text, entry, f'{where}, without "{", ".join(aside)}"', where)
        else:
            self._note(f"{label}: {text}" if label else text, where)

    def _put(self, draft: Draft, path: tuple[str, ...], keys: Mapping[str, Any], text: str) -> None:
        for key, value in keys.items():
            draft.put(self._claim, (*path, key), value, adding=not path)
        self._note(text, ", ".join(".".join((*path, key)) for key in keys) or "worked out")

    def _leave(
        self, label: str, text: str, entry: str = "", told: str = "", read_as: str = ""
    ) -> None:
        topic = self._heading.text
        left = Leftover(self._sheet, self._claim, topic, entry, label, text, told, read_as)
        self._leftovers.append(left)

    # Lists

    def _in_section(self, text: str, label: str = "", value: str = "") -> None:
        """One line of a list: an entry, or several."""
        section = self._section
        assert section
        if self._before.has(label, value or text):
            self._note(text, "as it is")
            name = label or (MARKED.fullmatch(text) or [text, text])[1]
            self._entry = self._entry_of(section, name)
        elif label and (keys := self._kind.read_card(label, value)) is not None:
            self._put(self._sheet, (), keys, text)
        elif label and isinstance(bare(section.shape), Keyed) and (spot := section.inside(label)):
            self._take(self._sheet, spot, label, value)
            self._entry = self._entry_of(section, label)
        else:
            names = cells.entry_names(cells.read(section.shape, text, []))
            if names == [text] and same(text, self._sheet.held(section.path[0])):
                self._note(text, "as it is")
            else:
                self._take(self._sheet, section, "", text)
            self._entry = self._entry_of(section, names[-1]) if names else None

    def _entry_of(self, table: Spot, name: str) -> _Entry:
        shape, game = bare(table.shape), self._intake.game
        ref = shape.key.ref if isinstance(shape, Keyed) and isinstance(shape.key, Text) else None
        section = game.sections(ref.sections)[0] if ref and not ref.loose else None
        new = section is not None and self._intake.existing(section, name) is None
        return _Entry(name, table.inside(name), section, new)

    def _posted(self, posted: Posted) -> None:
        name, noun = posted.name, self._intake.game.noun(posted.section)
        holders = (
            Spot((key,), shape)
            for key, shape in self._labels.shape.shapes.items()
            if self._own and self._entry_of(Spot((key,), shape), name).section == posted.section
        )
        table = next(holders, None)
        spot = table and table.inside(name)
        known = bool(spot) and self._intake.existing(posted.section, name) is not None
        self._entry, self._prose = _Entry(name, spot, posted.section, defined=not known), None
        if self._before.has("", posted.text):
            return self._note(posted.text, "as it is")
        if spot and known:
            return self._held(spot, posted, noun)
        draft = self._draft(posted.section, name)
        for key, value in posted.keys.items():
            draft.put(self._claim, (key,), value)
        if spot:
            self._sheet.put(self._claim, spot.path, dict(posted.entry))
        return self._note(posted.text, f"the {noun} {name}" + (f", and {spot}" if spot else ""))

    def _held(self, spot: Spot, posted: Posted, noun: str) -> None:
        """A holder's page shows their own figures, which change nothing for anyone else."""
        put = partial(self._sheet.put, self._claim, spot.path)
        put({key: value for key, value in posted.entry.items() if key not in posted.keys})
        taken = listed(posted.entry) if posted.entry else "name"
        told = f"{spot}: its {taken}. The {noun} in the campaign differs, and stays as it is"
        self._leave("", posted.text, "", told, str(spot))
        otherwise = partial(put, dict(posted.entry))
        self._leftovers[-1] = self._leftovers[-1]._replace(otherwise=otherwise)

    def _detail(self, entry: _Entry, label: str, text: str) -> bool:
        """Read something that is said of an entry, if it or its sheet has such a key."""
        path = entry.spot.path if entry.spot else ()
        if self._before.has(label, text, entry.name):
            self._note(f"{label}: {text}", "as it is")
            return True
        if path and (keys := self._kind.read_card(label, text, path[0])) is not None:
            self._put(self._sheet, path, keys, f"{label}: {text}")
            return True
        if entry.defined and entry.section:
            keys = self._intake.game.sheets[entry.section].read_card(label, text)
            if keys is not None:
                self._put(self._draft(entry.section, entry.name), (), keys, f"{label}: {text}")
                return True
        shape = bare(entry.spot.shape) if entry.spot else None
        mine = part_of(shape, label, [text]) if isinstance(shape, Fields) else None
        kind = self._intake.labels(entry.section).shape if entry.section else None
        theirs = field_of(kind, label) if kind else None
        if theirs and theirs.path[0] in Sheet.__struct_fields__:
            theirs = None
        needed = bool(kind and theirs and theirs.path[0] in kind.required)
        if mine and theirs and (gauge := cells.GAUGE.fullmatch(text)):
            # "Phases: 2/6" is how far the holder has come, and how far there is to go.
            if entry.defined and entry.section:
                self._draft(entry.section, entry.name).put(self._claim, theirs.path, gauge[2])
            self._put(self._sheet, path, {mine.path[0]: gauge[1]}, f"{label}: {text}")
        elif mine and not (needed and (entry.defined or (theirs and theirs.path == mine.path))):
            self._take(self._sheet, Spot((*path, *mine.path), mine.shape), label, text, entry.name)
        elif theirs and entry.defined and entry.section:
            self._take(self._draft(entry.section, entry.name), theirs, label, text, entry.name)
        elif theirs:
            self._leave(label, text, entry.name)
        return bool(mine or theirs)

    # Tables

    def _table(self, table: Table) -> None:
        if not table.rows:
            return
        (_, head), *body = table.rows
        listing = self._listing(head, table.headed) if body else None
        headed = bool(listing) or head[0] in self._before.headers
        rows = body if headed else table.rows
        if not headed and len(body) == 1 and head[2:] and all(map(self._labels.knows, head)):
            rows = [(body[0][0], [*pair]) for pair in zip(head, body[0][1], strict=False)]
        elif not headed and body and head[2:] and not any(map(cells.is_figure, head)):
            headed, rows = True, body
        for number, row in rows:
            with self._at(number, " | ".join(row)):
                self._row(listing, head, row) if headed else self._pairs(row)
        self._entry = self._prose = None

    def _listing(self, head: Sequence[str], headed: bool) -> Spot | None:
        """The list or table that has a row for each entry, if this is its header."""
        named = field_of(self._labels.shape, head[0])
        spot = named or (self._section if not self._labels.knows(head[0]) else None)
        if not spot or not isinstance(bare(spot.shape), Keyed | Many | Fields):
            return None
        if any(re.search(r"\d", cell) for cell in head):
            return None
        entry = spot.inside(head[0])
        shape = bare(entry.shape) if entry else None
        if isinstance(shape, Fields) and any(part_of(shape, cell) for cell in head[1:]):
            return spot
        # "Skill | Level" is a header, and "Skills | sword, evasion" is a line of the sheet.
        singular = fold(head[0]) != spot.path[0].replace("_", " ")
        header = headed or singular or len(head) != 2 or fold(head[1]) in ("", "value")
        return spot if (named and header) or means_name(self._intake.game, head[0]) else None

    def _row_in_words(self, text: str) -> tuple[Spot, list[str], list[str]] | None:
        """A row where there are no tables: "Trait Night Owl; Effects +2 dice; reroll 1s"."""
        first, *parts = text.split("; ")
        noun, _, name = first.partition(" ")
        listing = field_of(self._labels.shape, noun) if parts and noun.isalpha() else None
        entry = self._entry_of(listing, name) if listing else None
        if not (listing and entry and entry.spot):
            return None
        shapes = [bare(entry.spot.shape)]
        shapes += [self._intake.labels(entry.section).shape] if entry.section else []

        def heads(label: str, cell: str) -> bool:
            named = any(field_of(shape, label) for shape in shapes if isinstance(shape, Fields))
            return (
                named
                or label == "Value"
                or self._kind.read_card(label, cell, listing.path[0]) is not None
            )

        head, row = [noun], [name]
        for part in parts:
            words = part.split(" ")
            cuts = ((" ".join(words[:n]), " ".join(words[n:])) for n in (2, 1))
            if found := next((cut for cut in cuts if part[:1].isupper() and heads(*cut)), None):
                head.append(found[0])
                row.append(found[1])
            else:
                row[-1] += f"; {part}"
        return (listing, head, row) if head[1:] else None

    def _pairs(self, row: Sequence[str]) -> None:
        if len(row) % 2:
            row = [row[0], ", ".join(filter(None, row[1:]))]
        for label, text in zip(row[::2], row[1::2], strict=True):
            if label and text:
                self._labelled(label.removesuffix(":"), text)
            elif label or text:
                self._line(Line(self._claim.origin.line, label or text))

    def _row(self, listing: Spot | None, head: Sequence[str], row: Sequence[str]) -> None:
        first, *said = [(label, cell) for label, cell in zip(head, row, strict=False) if cell] or [
            ("", "")
        ]
        posted = as_posted(self._intake.game, row[0])
        name = posted.name if posted else tidy(row[0])
        if all(self._before.has(*cell, name) for cell in (first, *said)):
            return self._note(", ".join(filter(None, row)), "as it is")
        if listing is None:
            for label, cell in said or [first]:
                self._leave(label, cell, name)
            return None
        if not name:
            raise Invalid(f'This row has nothing under "{head[0]}".')
        entry = self._entry_of(listing, name)
        said = [(label, cell) for label, cell in zip(head[1:], row[1:], strict=False) if cell]
        if posted:
            self._posted(posted)
            entry = self._entry or entry
        elif entry.spot is None:
            self._take(self._sheet, listing, "", name)
        elif isinstance(bare(entry.spot.shape), Fields):
            self._sheet.put(self._claim, entry.spot.path, dict(entry.spot.given))
        elif said and cells.fits(entry.spot.shape, said[0][1]):
            self._take(self._sheet, entry.spot, *said.pop(0), name)
        elif not said:
            self._leave("", name)
        for label, cell in said:
            if not self._detail(entry, label, cell):
                self._leave(label, cell, entry.name)
        return None
