"""A refusal in a browser's words, and as JSON."""

from typing import Any

from msgspec import Struct

from dantian.errors import Field, Forbidden, Refused, Stale, StorageFault, Way
from dantian.seat.workers import Busy
from dantian.web.host import NoSeat
from dantian.web.html import spaced


class TooLarge(Refused):
    pass


class WayOut(Struct, omit_defaults=True):
    """To achieve `to`: set `option` (or go `without` it), or use another `action`."""

    to: str
    option: str = ""
    value: str = ""
    action: str = ""
    without: bool = False


class Refusal(Struct):
    """Nothing was changed. `error` says it all in words; `field` is the argument at fault."""

    error: str
    cause: str
    field: str
    ways: list[WayOut]


_STATUS: dict[Any, int] = {
    NoSeat: 401,
    Forbidden: 403,
    Stale: 409,
    TooLarge: 413,
    Busy: 429,
    StorageFault: 503,
}
_LABELS = {
    "dice": "Faces",
    "choose": "Your answers",
    "rule": "House rules",
    "update": "Update sheets that exist",
    "replay": "Replay what an earlier release played",
    "secret": "Keep it from the players",
    "yes": "They may become known",
}
"""The boxes that are not named after their option."""
_TICKS = ("replay", "update", "yes", "secret")
_ELSEWHERE = {
    "set": "edit the sheet",
    "add": "add a sheet under Sheets",
    "answer": "answer the question that is waiting",
    "cancel": "cancel it, under the question that is waiting",
    "ballot": "open Post, then The vote",
    "seal": "see Sealed dice, under Post",
    "reveal": "press “Reveal and end the seal”, under Post",
    "log": "open the Log",
    "new": "open the Desk, then Other campaigns",
    "rules.set": "open the Desk, then House rules",
}
"""The ways out that have no form of their name."""
_BUTTONS = {"what_if": "What if", "odds": "Compare"}


def status_of(error: Refused | StorageFault) -> int:
    return next((code for kind, code in _STATUS.items() if isinstance(error, kind)), 400)


def _label(field: Field) -> str:
    return _LABELS.get(field.name) or spaced(str(field))


def _way(way: Way) -> str:
    option = f"“{_label(Field(way.option))}”" + (f" to {way.value}" if way.value else "")
    if way.action in _ELSEWHERE:
        return f"To {way.to}, {_ELSEWHERE[way.action]}."
    if way.option == "choose" and not way.without:
        return f"You will be asked when you play it. Or fill in {option}, under “Typed dice”."
    if way.option in _TICKS:
        return f"To {way.to}, {'untick' if way.without else 'tick'} {option}."
    if way.action:
        action = f"“{spaced(way.action.split('.', 1)[-1].replace('.', ' '))}”"
        return f"To {way.to}, use {action}{f' and set {option}' if way.option else ''}."
    if way.option in _BUTTONS:
        return f"To {way.to}, press “{_BUTTONS[way.option]}”."
    return f"To {way.to}, {'clear' if way.without else 'set'} {option}."


def refusal_of(error: Refused | StorageFault) -> Refusal:
    if isinstance(error, StorageFault):
        # It names a path on the GM's machine, and the seat may not be known yet.
        error = Refused("The campaign file cannot be used just now. Nothing was changed.")
    ways = [WayOut(*way) for way in error.ways]
    return Refusal(error.worded(_label, _way), error.cause, error.field, ways)
