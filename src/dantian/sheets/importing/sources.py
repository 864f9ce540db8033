"""What a GM brings: a sheets file, a roster or a pasted sheet, told apart and read."""

import re
from collections.abc import Mapping
from functools import partial
from pathlib import PurePath
from typing import Any

from msgspec import ValidationError, convert, json

from dantian.engine import Character, Game, Table
from dantian.engine.move import Move
from dantian.engine.sheets import Key
from dantian.engine.world import World
from dantian.errors import Invalid, Way
from dantian.games import load_game
from dantian.moves.pasting import lines_in, looks_like_a_rule, pasted_table
from dantian.names import fold, match
from dantian.numbers import counted
from dantian.sheets import document
from dantian.sheets.account import AccountLine, Form, Origin
from dantian.sheets.importing import checking
from dantian.sheets.importing.corrections import Corrected, Corrections
from dantian.sheets.importing.front_page.saving import save_pages
from dantian.sheets.importing.intake import Intake
from dantian.sheets.importing.labels import section_named
from dantian.sheets.importing.pasted.audit import audit
from dantian.sheets.importing.pasted.outline import has_a_sheets_headings, opens_a_sheet
from dantian.sheets.importing.pasted.reader import read as read_page
from dantian.sheets.importing.pasted.reprint import account_for
from dantian.sheets.importing.roster import reader, tables
from dantian.sheets.importing.roster.headings import is_header
from dantian.sheets.importing.roster.worksheet import Rows, Worksheet
from dantian.sheets.knowledge import leave_unmet

Source = str | dict[str, Any]
"""A file as the log keeps it: its text, or each `Worksheet` as plain data."""

_FORMS: dict[str, Form] = {".toml": "toml", ".csv": "roster", ".tsv": "roster"}
_SEARCHED = 20_000


def source_of(data: Source | bytes, name: str) -> tuple[Source, Form | None]:
    """A file's contents, and their form if its name tells."""
    called, suffix = name or "The file", PurePath(name).suffix.lower()
    if isinstance(data, bytes) and (
        tables.is_workbook(data) or suffix in (".xls", ".xlsx", ".ods")
    ):
        document.check_size(data, called)
        return json.decode(json.encode(tables.worksheets(data, called))), "roster"
    if isinstance(data, bytes) and data.startswith(b"SQLite format 3\0"):
        raise Invalid(f"{called} is a whole campaign. Open it as it is, or export its sheets.")
    return document.decode(data, called) if isinstance(data, bytes) else data, _FORMS.get(suffix)


def pages_of(source: object, game: Game | None) -> Mapping[str, Worksheet]:
    if isinstance(source, str):
        text = document.unfenced(source)[0]
        return {"": Worksheet(tables.csv_rows(text, partial(is_header, game)))}
    try:
        pages = convert(source, dict[str, Rows | Worksheet])
    except ValidationError:
        raise Invalid("Give the sheets as text.", field="sheets") from None
    return {
        title: Worksheet(page) if isinstance(page, list) else page for title, page in pages.items()
    }


def form_of(source: object, game: Game | None) -> Form:
    if not isinstance(source, str):
        return "roster"
    if document.is_toml(text := document.unfenced(source)[0]):
        return "toml"
    if game and has_a_sheets_headings(game, text[:_SEARCHED]):
        return "post"
    above = ""
    for line in text[:_SEARCHED].splitlines():
        row = [cell.strip('" ') for cell in re.split("[,;\t|]", line)]
        if len([*filter(None, row)]) > 1 and is_header(game, row):
            page = not _is_mostly_rows(text) or (game and opens_a_sheet(game, above))
            return "post" if page else "roster"
        above += line + "\n"
    return "post"


def _is_mostly_rows(text: str) -> bool:
    """A page may have a table with a column of names, but a roster has little else."""
    lines = [line for line in text[:_SEARCHED].splitlines() if line.strip()]
    rows = max(sum(mark in line for line in lines) for mark in ",;\t|")
    # A cell in quotes may have any number of lines.
    return 2 * rows >= len(lines) - 2 or bool(re.search(r'[,;\t]"[^"]*\n', text[:_SEARCHED]))


def founding(
    data: Source | bytes, name: str, game: str | None, kind: str | None, corrections: object = None
) -> tuple[World, list[AccountLine]]:
    """A whole campaign from a file, and how the file was read."""
    source, form = source_of(data, name)
    before = document.blank(game_for(source, form, game))
    arrival, table = Arrival(before, source, form, kind, corrections), Table[Any](before)
    arrival.load(table)
    arrival.save_pages(table)
    return document.founded(table, arrival.heading), arrival.account(table.world)


def game_for(source: Source, form: Form | None, chosen: str | None) -> Game:
    if chosen:
        return load_game(chosen)
    form = form or form_of(source, None)
    if form == "toml":
        return document.game_of(document.parse(str(source)))
    if form == "roster" and (named := reader.game_in(pages_of(source, None))):
        return load_game(named)
    raise Invalid("These sheets do not name their game.", Way("say which it is", "game"))


class Arrival:
    """Sheets that have been read for a campaign, and are ready to be loaded into it."""

    def __init__(
        self,
        world: World,
        source: object,
        form: Form | None,
        kind: str | None,
        corrections: object = None,
    ) -> None:
        self._intake = intake = Intake(world)
        self.corrected = Corrected(intake, Corrections.read(corrections))
        game, form = world.game, form or form_of(source, world.game)
        self.form, self._source = form, source
        kind = Move.section if kind and fold(kind) in ("table", "tables") else kind
        if kind and (kind := section_named(game, kind) or kind) not in game.sheets:
            kind = match(kind, game.sheets, "kind of sheet")
        self._kind = kind
        if form != "roster" and not isinstance(source, str):
            raise Invalid("A workbook can only be read as a roster.", field="form")
        if isinstance(source, str) and form != "post":
            for text in document.unfenced(source)[1]:
                intake.note(Origin("outside the fence", text), "left out", understood=False)
        leftovers = []
        self._strangers = form != "toml"
        """A sheets file, or a roster that dantian wrote, says for itself who has been met."""
        if form == "toml":
            intake.heading = document.parse(str(source))
        elif kind == Move.section and not (
            form == "roster" and reader.game_in(pages_of(source, game))
        ):
            intake.heading = {kind: _tables(intake, source, form)}
        elif form == "roster":
            pages = pages_of(source, game)
            _check_game(game, {"game": reader.game_in(pages) or game.id})
            self._strangers = not reader.game_in(pages)
            leftovers = reader.read(intake, pages, kind)
        else:
            leftovers = read_page(intake, str(source), kind)
        if leftovers:
            checking.load(intake, trial := Table[Any](world))
            account_for(leftovers, intake, trial.world)
        if form == "post" and kind != Move.section:
            audit(intake, str(source))
            intake.claims.sort(key=lambda claim: claim.origin.line)
        self.heading = intake.heading
        """What stands outside the drafts: a roster's title, or the whole of a sheets file."""
        _check_game(game, self.heading)

    def load(self, table: Table[Any]) -> list[Key]:
        before = table.world.fork()
        keys = self.corrected.load(table)
        if self._strangers:
            leave_unmet(table, before, keys)
        return keys

    def save_pages(self, table: Table[Any]) -> list[Character]:
        """Once it is loaded, keep a pasted page on its characters, and give those."""
        if self.form != "post":
            return []
        return [*save_pages(table, self.corrected, str(self._source), self._kind)]

    def account(self, after: World) -> list[AccountLine]:
        return self._intake.account(after)


def _tables(intake: Intake, source: object, form: Form) -> list[dict[str, Any]]:
    """The tables to roll on that a paste or a spreadsheet holds."""
    if form == "post" and isinstance(source, str):
        pages = {"": [*lines_in(source)]}
    else:
        sheets = pages_of(source, intake.game).items()
        pages = {
            name: [" | ".join(filter(None, row)) for row in page.rows] for name, page in sheets
        }
    tables = [
        pasted_table(filter(None, lines), name if pages.keys() - {name} else "")
        for name, lines in pages.items()
    ]
    for table in tables:
        name, rows = table.move["name"], counted(len(table.move["outcomes"]), "row")
        intake.note(Origin(name, " / ".join(table.headings)), f"a table of {rows}", understood=True)
        for row in table.move["outcomes"]:
            if looks_like_a_rule(row["say"]):
                told = "kept as words. It rolls no dice and changes no sheet"
                intake.note(Origin(name, row["say"]), told, understood=False)
        for line in table.unread:
            intake.note(Origin(name, line), "has no number, and was left out", understood=False)
    return [table.move for table in tables]


def _check_game(game: Game, parsed: Mapping[str, Any]) -> None:
    if "game" in parsed and (named := document.game_of(parsed)).id != game.id:
        raise Invalid(f"These sheets are for {named.title}, not {game.title}.")
