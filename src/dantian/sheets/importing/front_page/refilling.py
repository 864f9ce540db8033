"""One character's stretch of a pasted page, as readers may have it today."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from msgspec import structs

from dantian.engine import Shown
from dantian.engine.sheets import Key
from dantian.mentions import relabelling
from dantian.reading.wording import Wording
from dantian.sheets.importing.front_page import tags
from dantian.sheets.importing.front_page.holdings import WORKED_OUT, Holdings, at
from dantian.sheets.importing.front_page.respelling import respelled
from dantian.sheets.importing.front_page.template import Blank, Entry, Slot, Template
from dantian.sheets.importing.front_page.writing import Values, Writer, label_of, unmarked
from dantian.sheets.layout import Sight, value_text

_SECRET = "\ufdd2"
"""Stands for a value that readers do not know. Its line is left out."""


class Refill:
    """`called` gives what readers now call each sheet that the page has under another name."""

    def __init__(
        self, template: Template, sight: Sight, key: Key, called: Mapping[str, str]
    ) -> None:
        escape = partial(tags.escaped, markup=template.markup)
        self.template, self.own, self.called = template, Holdings(sight, key), called
        literal = "".join(piece for piece in template.pieces if isinstance(piece, str))
        self.newline = "\r\n" if "\r\n" in literal else "\n"
        self.writer = Writer([*template.slots()], escape, self.newline)
        self.remarks: list[str] = []
        """What the GM should look at before posting it."""
        self._lists = defaultdict[str, dict[int, Entry]](dict)
        for number, piece in enumerate(template.pieces):
            if isinstance(piece, Entry):
                self._lists[piece.field or piece.section][number] = piece
        self._written: list[str] = []
        self._relabel = relabelling({old: escape(new) for old, new in called.items()})

    def text(self) -> str:
        self._written = [self._piece(piece) for piece in self.template.pieces]
        more = [*self._new_facts()]
        for field in filter(self.own.is_list, self.own.fields):
            more += self._list(field, self.own.entries(field))
        for section in self._lists.keys() - self.own.fields.keys():
            self._list(section, self._sheets(section))
        text = self._with_lines(more)
        return re.sub(
            f"(?m)^.*{_SECRET}[^\r\n]*", lambda line: tags.without(line[0]) + tags.CUT, text
        )

    def _piece(self, piece: str | Slot | Entry | Blank) -> str:
        if isinstance(piece, Entry):
            gap = tags.CUT_IN_LINE if piece.inline else tags.CUT
            return tags.without("".join(p for p in piece.pieces if isinstance(p, str))) + gap
        if not isinstance(piece, Slot):
            return self._relabel(piece) if isinstance(piece, str) else piece.text
        if self.own.is_secret(piece.path):
            return _SECRET
        return self.writer.slot(piece, self.own.at, self._wording(piece.path[0]))

    def _wording(self, field: str) -> Wording:
        kind = self.own.kind
        return kind.wording_of(field) if field in kind.shape.shapes else Wording()

    def _sheets(self, section: str) -> dict[str, dict[str, Any]]:
        """Sheets that no one holds: those on the page, and places that have become known."""
        sight, names = self.own.sight, self.own.sight.world.names(section)
        listed = {
            self.called.get(entry.name, entry.name) for entry in self._lists[section].values()
        }
        grows = any(kind.section == section for kind in sight.world.game.places)
        old = {self.called.get(name, name) for name in self.template.places}
        shown = (name for name in names if name in listed or (grows and name not in old))
        return {name: Holdings(sight, (section, name)).fields for name in shown}

    def _list(self, field: str, now: Mapping[str, Values]) -> list[tuple[str, str]]:
        """Write a list's entries, and give the line for it if the page has no such list."""
        entries, wording = self._lists[field], self._wording(field)
        names = {n: self.called.get(e.name, e.name) for n, e in entries.items()}
        held = self.template.was.get(field) or ()
        had = {e.get("name") if isinstance(e, dict) else e for e in held} | {*names.values()}
        had |= {self.called.get(name or "") for name in had}
        new = {name: values for name, values in now.items() if name not in had}
        for number, entry in entries.items():
            if names[number] not in now and (twin := _renamed(entry, new)):
                names[number] = twin
                del new[twin]
            if values := now.get(names[number]):
                own = [self._relabel(p) if isinstance(p, str) else p for p in entry.pieces]
                text = self.writer.entry(structs.replace(entry, pieces=own), values, wording)
                self._written[number] = text
                if entry.remarks and values != entry.was | {"name": names[number]}:
                    told = "its line has words that were not read. See if they still hold"
                    self.remarks.append(f"{names[number]} has changed, and {told}.")
        if entries or not new:
            self._add(field, new)
            return []
        if field in ("about", "counters"):
            return [(name, _gauge(values)) for name, values in new.items()]
        told = "; ".join(self._plainly(field, name, values) for name, values in new.items())
        for number, piece in enumerate(self.template.pieces):
            if isinstance(piece, Blank) and piece.field == field:
                self._written[number] = self.writer.escape(told)
                return []
        return [(label_of((field,)), told)]

    def _stated(self, field: str, name: str, values: Values) -> set[str]:
        return self.own.stated(field, name) if field in self.own.fields else set(values)

    def _plainly(self, field: str, name: str, values: Values) -> str:
        stated = self._stated(field, name, values) - {"name"}
        details = {key: held for key, held in values.items() if key in stated and held}
        if len(details) == 1 and details.keys() & {"value", "effects"}:
            return f"{name} ({value_text(*details.values())})"
        return f"{name} ({value_text(details)})" if details else name

    def _add(self, field: str, new: Mapping[str, Values]) -> None:
        """Put each after the last of its group, which begins a new heading if there is none."""
        entries, begun = self._lists[field], set[str]()
        heads = {n: _head(entry) for n, entry in entries.items()}
        path = next((slot.path for slot in heads.values() if slot), ())
        for name, values in sorted(new.items(), key=lambda each: str(path and at(each[1], path))):
            group = [n for n, slot in heads.items() if slot and slot.was == at(values, path)]
            last = entries[number := max(group or entries)]
            alike = [e for e in reversed(entries.values()) if e.inline == last.inline]
            pattern = max(alike, key=lambda entry: self.writer.fit(entry, values))
            pattern = structs.replace(pattern, heading=last.heading)
            stated = self._stated(field, name, values)
            text = self.writer.like(pattern, values, stated, self._wording(field))
            if (slot := heads[number]) and not group and str(at(values, path)) not in begun:
                begun.add(str(at(values, path)))
                word = respelled(slot.text, slot.was, at(values, path), self.writer.escape)
                heading = "".join(word if p is slot else str(p) for p in last.heading)
                text = heading + self.newline + text
            self._written[number] += self._between(number) + text

    def _between(self, number: int) -> str:
        """What parts two entries of the list that this one is in."""
        pieces, entry = self.template.pieces, self.template.pieces[number]
        assert isinstance(entry, Entry)
        entries = self._lists[entry.field or entry.section]
        for other in sorted(entries, key=lambda n: abs(n - number)):
            gap = pieces[other + 1] if other + 2 in entries else None
            if not isinstance(gap, str) or tags.has_words(gap) or tags.unpaired(gap):
                continue
            if ("\n" not in gap) == entry.inline and tags.CUT not in gap:
                return gap
        lines = "".join(piece for piece in entry.pieces if isinstance(piece, str)).count("\n")
        return (
            ", "
            if entry.inline
            else self.newline * (2 if lines and "[td" not in str(entry).lower() else 1)
        )

    def _new_facts(self) -> Iterator[tuple[str, str]]:
        """What has changed on the sheet itself, where the page has no place for it."""
        own, slots = self.own, [p for p in self.template.pieces if isinstance(p, Slot)]
        paths = [s.path[2:] if s.path[:2] == (WORKED_OUT, "values") else s.path for s in slots]
        paths += [slot.most for slot in slots if slot.most]
        plain = {f: held for f, held in own.fields.items() if f != "name" and not own.is_list(f)}
        news = unmarked(self.template.was, plain, paths)
        shown = own.sight.shown(own.key) if news else {}
        for field, value in ((field, value) for field, value in news.items() if field in shown):
            whole = isinstance(shown[field], str) and all(path[0] != field for path in paths)
            told = str(shown[field]) if whole else _tracks(shown[field], value) or value_text(value)
            yield label_of((field,)), told

    def _with_lines(self, facts: list[tuple[str, str]]) -> str:
        """New lines go after the first paragraph that gives a value, and look like its last."""
        text, pieces = "".join(self._written), self.template.pieces
        if not facts:
            return text
        self.remarks.append(f"New on the page: {', '.join(label for label, _ in facts)}.")
        first = next((n for n, piece in enumerate(pieces) if isinstance(piece, Slot)), None)
        last = first
        for number in range(first + 1, len(pieces)) if first is not None else ():
            piece = pieces[number]
            if isinstance(piece, Slot):
                last = number
            elif not isinstance(piece, str) or piece.count("\n") > 1:
                break
        place = len("".join(self._written[: last + 1])) if last is not None else len(text.rstrip())
        start, end = tags.own_lines(text, place, place)
        like = text[start:end]
        if like.startswith("|") or "[td" in like.lower():
            like, end = "", len(text.rstrip())
        lines = [self.writer.labelled(like, *fact) for fact in facts]
        return self.newline.join([text[:end], *([] if like else [""]), *lines]) + text[end:]


def _head(entry: Entry) -> Slot | None:
    return next((piece for piece in entry.heading if isinstance(piece, Slot)), None)


def _renamed(entry: Entry, new: Mapping[str, Values]) -> str | None:
    """A new entry that differs from a lost one only in its name, and says enough to tell."""
    named = any(isinstance(piece, Slot) and piece.path == ("name",) for piece in entry.pieces)
    if entry.remarks or not named or sum(map(bool, entry.was.values())) < 2:
        return None
    return next((name for name, now in new.items() if entry.was | {"name": name} == now), None)


def _tracks(shown: Shown, news: Any) -> str:
    """Those of a field's several gauges that have news: "physical 1/3, mental 2/3"."""
    if not (isinstance(shown, tuple) and isinstance(news, dict)):
        return ""
    moved = {key.split()[0] for key in news}
    gauges = (gauge for gauge in shown if gauge.label.lower() in moved)
    return ", ".join(f"{g.label.lower()} {g.value}/{g.maximum}" for g in gauges)


def _gauge(values: Values) -> str:
    return "/".join(str(values[key]) for key in ("value", "max") if key in values)
