"""Writing slots and entries with today's values, in the manner of their page."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from dantian.reading.wording import Wording
from dantian.sheets.importing.front_page import tags
from dantian.sheets.importing.front_page.holdings import Path, at, leaves
from dantian.sheets.importing.front_page.respelling import (
    BOXES,
    NUMERAL,
    Escape,
    answer,
    boxes,
    cased,
    is_number,
    respelled,
)
from dantian.sheets.importing.front_page.template import Entry, Slot
from dantian.sheets.layout import value_text

Values = Mapping[str, Any]

_PROSE = ("effects", "description", "note", "benefit", "passive")
_PLAIN_FORM = re.compile(r"\(?([a-z ]+)[a-z |]*\)?")
_ENDS = r"(?:\[/\w+\]|[*_])*"
_LABELLED = re.compile(
    rf"(?P<lead>(?:\[[^\[\]]*\]|[^\w\[])*)\w[\w '’]*(?P<joint>{_ENDS}:{_ENDS} +)"
)


def label_of(path: Path) -> str:
    return " ".join(path).replace("_", " ").capitalize()


def _is_blank(value: Any) -> bool:
    return value is None or value in ("", [], {})


class Writer:
    def __init__(self, slots: Sequence[Slot], escape: Escape, newline: str) -> None:
        self.escape, self.newline = escape, newline
        worded = (s for s in slots if s.text[:1].isalpha() and isinstance(s.was, bool))
        self._words = {(slot.path, slot.was): slot.text for slot in worded}
        """How the page itself says that a charm is stowed, and the like."""

    def slot(self, slot: Slot, value: Callable[[Path], Any], wording: Wording) -> str:
        now, most = value(slot.path), value(slot.most) if slot.most else None
        if now is None and is_number(slot.was) and value(slot.path[:-1] or ("",)) is not None:
            now = 0  # A table leaves out what it has none of.
        if (now, most) == (slot.was, slot.was_most):
            return slot.text
        if is_number(now) and is_number(most):
            drawn = BOXES.fullmatch(slot.text)
            return boxes(slot.text, now, most) if drawn else str(most - now)
        worded = isinstance(now, bool) or (is_number(now) and not NUMERAL.search(slot.text))
        words = self._in_words(slot, now, wording) if worded else None
        return words or respelled(slot.text, slot.was, now, self.escape)

    def _in_words(self, slot: Slot, now: Any, wording: Wording) -> str | None:
        flag = isinstance(now, bool)
        if flag and (words := answer(slot.text, now) or self._words.get((slot.path, now))):
            return words
        for form, states in wording.forms.items():
            plain = _PLAIN_FORM.fullmatch(form)
            if plain and {k: str(v) for k, v in states.items()} == {".".join(slot.path): str(now)}:
                words = plain[1].strip()
                return words.title() if slot.text.istitle() else cased(words, slot.text)
        label = label_of(slot.path).lower()
        return cased(label if now else f"not {label}", slot.text) if flag else None

    def labelled(self, like: str, label: str, text: str) -> str:
        """A line such as "Label: text", set out as another line is."""
        found = _LABELLED.match(like)
        lead, joint = (found["lead"], found["joint"]) if found else ("", ": ")
        if tags.unpaired(lead + joint) or (lead + joint).count("**") % 2 or "|" in lead:
            lead, joint = "", ": "
        return f"{lead}{self.escape(label)}{joint}{self.escape(text)}"

    def entry(self, entry: Entry, now: Values, wording: Wording) -> str:
        """An entry that the page has, with whatever is new of it."""

        def value(path: Path) -> Any:
            return at(now, path)

        text = "".join(
            p if isinstance(p, str) else self.slot(p, value, wording) for p in entry.pieces
        )
        slots = [piece for piece in entry.pieces if isinstance(piece, Slot)]
        news = unmarked(entry.was, now, [slot.path for slot in slots])
        return self._with(text, entry, {k: v for k, v in news.items() if k != "name"})

    def _with(self, text: str, entry: Entry, news: Values) -> str:
        """Add what there is no slot for: on lines of its own if the entry has several."""
        if news.keys() == {"count"} and "\n" not in text and not text.endswith(("|", "]")):
            return f"{text} x{news['count']}"
        told = [(label_of((key,)), "" if v is True else value_text(v)) for key, v in news.items()]
        lines = [line for line in text.split(self.newline) if tags.has_words(line)]
        if not told:
            return text
        if lines[1:] and "[td]" not in text.lower():
            more = (self.labelled(lines[-1], label, words or "yes") for label, words in told)
            end = text.rindex(lines[-1]) + len(lines[-1])
            return self.newline.join([text[:end], *more]) + text[end:]
        words = self.escape("; ".join(f"{k.lower()}: {v}" if v else k.lower() for k, v in told))
        ending = re.search(r"(?i)(?: ?\||\s*\[/(?:td|tr|li)\])*\s*\Z", text)
        assert ending
        return f"{text[: ending.start()]} ({words}){ending[0]}"

    def fit(self, entry: Entry, now: Values) -> tuple[int, bool, int]:
        """How well an entry would do as the pattern for another."""
        paths = [piece.path for piece in entry.pieces if isinstance(piece, Slot)]
        filled = sum(not _is_blank(at(now, path)) for path in paths)
        # One that says "x2" is no pattern for a single thing, where others say nothing.
        filled -= ("count",) in paths and now.get("count") == 1
        return ("name",) in paths, not entry.remarks, 3 * filled - 2 * len(paths)

    def like(self, entry: Entry, now: Values, stated: set[str], wording: Wording) -> str:
        """A new entry, written as a neighbour is, with nothing that was only the neighbour's."""
        now, used = dict(now), [slot.path for slot in entry.heading if isinstance(slot, Slot)]
        slots = [piece for piece in entry.pieces if isinstance(piece, Slot)]
        marked = {slot.path[0] for slot in slots}
        for key in (key for key in _PROSE if key in marked and _is_blank(now.get(key))):
            if other := next((k for k in _PROSE if k not in marked and now.get(k)), None):
                now[key] = now.pop(other)
        lines = []
        for line in _lines(entry.pieces):
            own = [piece for piece in line if isinstance(piece, Slot)]
            missing = [slot for slot in own if _is_blank(at(now, slot.path))]
            text = "".join(piece for piece in line if isinstance(piece, str))
            needed = any(slot.path == ("name",) for slot in own) or re.search(r"(?i)\[/?td", text)
            if needed or (own and len(missing) < len(own)) or not (own or tags.has_words(text)):
                lines.append(self._line_like(line, now, entry.remarks, wording))
                used += [slot.path for slot in own if slot not in missing]
        if ("name",) not in used:
            lines, used = [self.escape(now["name"])], [("name",)]
        # What all its neighbours have without saying so, as the arts of one kind do, goes unsaid.
        usual = {key: held for key, held in entry.was.items() if key not in marked}
        news = {k: v for k, v in unmarked(usual, now, used).items() if k in stated}
        news = {key: held for key, held in news.items() if (key, held) != ("count", 1)}
        text = "\n".join(lines).rstrip("\r")
        return self._with(text, entry, news)

    def _line_like(
        self, line: Sequence[str | Slot], now: Values, remarks: Sequence[str], wording: Wording
    ) -> str:
        written, gone = "", False
        for piece in line:
            if isinstance(piece, str):
                piece = re.sub(r"^/\d+", "", piece) if remarks else piece
                piece = re.sub(r"(?i)\[s\].*?\[/s\] ?|~~.*?~~ ?| ?\([^()\[\]]*\)", "", piece)
                piece = re.sub(r"^[/\w]+", "", piece) if gone else piece
                written, gone = written + piece, False
            elif gone := _is_blank(at(now, piece.path)):
                written = re.sub(r"(?:(?<=[(,;|] )|(?<=\())[\w ]*:? ?$|[ ,:–—-]+x?$", "", written)
            else:
                written += self.slot(piece, lambda path: at(now, path), wording)
        written = re.sub(r"(?<=\()[,; ]+|[,; ]+(?=\))", "", written)
        return re.sub(r" ?\(\)", "", written).rstrip(" ")


def unmarked(was: Values, now: Values, marked: Sequence[Path]) -> dict[str, Any]:
    """What has changed and has no slot, by its key. Whatever is now nothing needs no saying."""
    news: dict[str, Any] = {}
    for path, value in leaves(now):
        slotted = any(path[: len(each)] == each for each in marked)
        if value and not slotted and value != at(was, path):
            inner = {" ".join(path[1:]): value}
            news[path[0]] = news.get(path[0], {}) | inner if path[1:] else value
    return news


def _lines(pieces: Sequence[str | Slot]) -> Iterator[list[str | Slot]]:
    line = list[str | Slot]()
    for piece in pieces:
        first, *rest = piece.split("\n") if isinstance(piece, str) else (piece,)
        line.append(first)
        for text in rest:
            yield line
            line = [text]
    yield line
