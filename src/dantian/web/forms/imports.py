"""The form of an import under review: its source, and the GM's corrections.

The server keeps nothing between readings. Each box's name says what it corrects, with a digest of
what was read there, so a box that was left alone is no correction.
"""

from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import quote, unquote
from zlib import crc32

from msgspec import DecodeError, json

from dantian.engine import Game
from dantian.engine.sheets import Key
from dantian.errors import Invalid
from dantian.seat import Campaign, Play
from dantian.seat.transfer import importing
from dantian.sheets.document import MOST_BYTES
from dantian.sheets.importing.corrections import Change, Corrections, Meaning, Passage
from dantian.sheets.importing.review import Value
from dantian.sheets.importing.roster.worksheet import Rows
from dantian.sheets.importing.sources import Source, game_for, pages_of, source_of
from dantian.web.forms.filled import MALFORMED
from dantian.web.sent import Sent


def token(value: object) -> str:
    """A value as a box's name, or a part of one."""
    return quote(json.encode(value), safe="[],:")


def value_box(value: Value) -> str:
    as_read = None if value.typed is not None else _digest(value.text)
    return f"value.{token([value.sheet, value.path, as_read])}"


def removal_box(sheet: Key, entry: tuple[str, ...]) -> str:
    return f"value.{token([sheet, entry, None])}"


def _digest(text: str) -> int:
    return crc32(_lines(text).strip().encode())


def _lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


@dataclass
class ImportForm:
    source: Source
    name: str
    """The file's."""
    kind: str
    update: bool
    corrections: Corrections
    opened: list[Key]
    """The sheets of a long roster whose values were asked for."""

    @classmethod
    def sent(cls, sent: Sent) -> Self:
        try:
            source, name = _source(sent)
            corrections, opened = _corrections(sent), _keys(sent, "opened")
        except (DecodeError, RecursionError):
            raise Invalid(MALFORMED) from None
        return cls(source, name, sent["kind"], bool(sent["update"]), corrections, opened)

    @property
    def digest(self) -> str:
        """It differs if the source would be read differently."""
        text = self.source.strip() if isinstance(self.source, str) else self.source
        return str(crc32(json.encode([text, self.name, self.kind])))

    @property
    def workbook(self) -> dict[str, Rows]:
        """The cells, if the source is no text."""
        pages = {} if isinstance(self.source, str) else pages_of(self.source, None)
        return {title: page.rows for title, page in pages.items()}

    def play(self) -> Play:
        options: dict[str, Any] = {"update": self.update, "kind": self.kind or None}
        return importing(self.source, self.name, corrections=self._plain(), **options)

    def game(self, chosen: str) -> Game:
        return game_for(*source_of(self.source, self.name), chosen)

    def founded(self, game: Game) -> Campaign:
        options: dict[str, Any] = {"game": game.id, "name": self.name, "kind": self.kind or None}
        return Campaign.create(None, self.source, corrections=self._plain(), **options)

    def _plain(self) -> Any:
        return json.decode(json.encode(self.corrections))


def _source(sent: Sent) -> tuple[Source, str]:
    if sent.has_upload:
        if sent["paste"] and not sent["reviewed"]:
            raise Invalid("Give a file or a paste, not both.", field="paste")
        if sent.has_backup:
            cause = "That is a backup of a whole campaign. Restore it under “Other campaigns”."
            raise Invalid(cause, field="file")
        name = sent.upload.filename or ""
        source, _ = source_of(sent.upload.file.read(MOST_BYTES + 1), name)
        return _lines(source) if isinstance(source, str) else source, name
    if sent["workbook"]:
        return json.decode(sent["workbook"], type=dict[str, Any]), sent["name"]
    if not sent["paste"]:
        raise Invalid("Choose a file, or paste a page.", field="paste")
    # Not stripped, since a roster's first cell may be blank and lines keep their numbers.
    return _lines(str(sent.form.get("paste"))), sent["name"]


def _keys(sent: Sent, name: str) -> list[Key]:
    return [json.decode(unquote(str(each)), type=Key) for each in sent.form.getlist(name)]


def _corrections(sent: Sent) -> Corrections:
    meanings, changes = [], []
    # Of a tick box and the hidden "no" before it, the last counts.
    typed = {name: _lines(str(text)).strip() for name, text in sent.form.multi_items()}
    for name, text in typed.items():
        box, _, about = name.partition(".")
        if box == "value":
            shape = tuple[Key, tuple[str, ...], int | None]
            sheet, path, as_read = json.decode(unquote(about), type=shape)
            if as_read != _digest(text):
                changes.append(Change(sheet, path, text))
        elif box == "meaning":
            passage = json.decode(unquote(about), type=Passage)
            words = typed.get(f"words.{about}", "")
            words = "" if words == _lines(passage.text).strip() else words
            if text:
                meanings.append(Meaning(passage, tuple(text.split(".")), words))
    left_out = tuple(_keys(sent, "left_out"))
    return Corrections(tuple(meanings), tuple(changes), left_out, sent["title"])
