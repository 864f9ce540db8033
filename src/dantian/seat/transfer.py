"""Sheets as files: bringing them in, and taking them out."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct

from dantian.seat.requests import Play
from dantian.seat.seat import Seat
from dantian.sheets import document

ExportForm = Literal["toml", "csv", "xlsx"]

_MEDIA: dict[ExportForm, str] = {
    "toml": "application/toml",
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


class File(Struct, frozen=True):
    name: str
    media_type: str
    data: bytes


def importing(
    data: str | bytes | dict[str, Any],
    name: str = "",
    *,
    update: bool = False,
    kind: str | None = None,
    player: Sequence[str] = (),
    corrections: object = None,
) -> Play:
    """The request that imports a sheets file, a roster or a pasted sheet. As a what-if, it is the
    preview. It holds all that was in the file, so the log can play it again."""
    from dantian.sheets.importing.sources import source_of

    sheets, form = source_of(data, name)
    options: dict[str, object] = {
        "update": update,
        "kind": kind,
        "form": form,
        "player": list(player),
    }
    options["corrections"] = corrections
    return Play("import", {"sheets": sheets} | {key: on for key, on in options.items() if on})


def exported(seat: Seat, form: ExportForm = "toml") -> File:
    """The present state, as far as the seat knows it."""
    if form == "toml":
        return File("sheets.toml", _MEDIA[form], document.as_toml(seat.export()).encode())
    from dantian.sheets.importing.roster import export, tables

    pages = export.written(seat.game, seat.export())
    if form == "csv":
        return File("sheets.csv", _MEDIA[form], tables.csv_text(export.stacked(pages)).encode())
    from dantian.sheets.importing.roster import xlsx

    return File("sheets.xlsx", _MEDIA[form], xlsx.written(pages))
