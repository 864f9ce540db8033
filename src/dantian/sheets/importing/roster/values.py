"""What spreadsheets, and those who fill them in, write in place of a value."""

import re

from dantian.engine.schema.shapes import Flag, Number, Shape, bare, is_text
from dantian.errors import Invalid
from dantian.names import fold
from dantian.sheets.importing import cells
from dantian.sheets.importing.roster.worksheet import MONTHS, number_text

_NOTHING = frozenset(("-", "--", "–", "—", "n/a", "none", "(none)", "nil", "nothing"))
_UNDECIDED = re.compile(r"\?+|tb[adc]|todo|unknown|varies", re.IGNORECASE)
_FAILED = re.compile(r"#[^\W\d][\w/]*[!?]|#N/[AD]|#NV|Err:\d+|=\S.*", re.DOTALL)
# A tick box in each language that Excel saves one in, and the words of those who have none.
_NO = """false falsch faux falso onwaar fałsz ложь epätosi falskt falsk usann hamis nepravda yanliş
    yanlış хибність 假 否 no n nein non nee não nej нет ☐ ✗ ✘ ❌ 0"""  # noqa: RUF001
_YES = """true wahr vrai verdadero verdadeiro vero waar prawda истина tosi sant sand sann igaz
    pravda doğru істина 真 是 yes y ja oui sí si sim да ☑ ☒ ✅ 1"""
_TICKS = {
    fold(word): told for words, told in ((_NO, "no"), (_YES, "yes")) for word in words.split()
}
_PLAYED = dict.fromkeys(("npc", "gm", "qm", "dm", "nobody", "no one"), "no") | {"pc": "yes"}
_MONTH = f"(?P<month>{'|'.join(MONTHS)})"
_DATES = (
    re.compile(rf"(?P<other>\d\d?)(?:-|\. ?){_MONTH}"),
    re.compile(rf"{_MONTH}-(?P<other>\d\d?)"),
)
_WHOLE_DATE = re.compile(r"\d{4}-(?P<month>\d\d)-(?P<other>\d\d)")
_PERCENT = re.compile(r"(\d{1,9}(?:[.,]\d{1,9})?) ?%")


def is_nothing(text: str) -> bool:
    return not text or text.lower() in _NOTHING


def is_filler(text: str) -> bool:
    """Whether an empty row may well hold this: an unticked box, a figure or a failed formula."""
    return (
        is_nothing(text)
        or _TICKS.get(fold(text)) == "no"
        or cells.is_figure(text.removesuffix("%"))
        or bool(_FAILED.fullmatch(text))
    )


def is_date(text: str) -> bool:
    return bool(_WHOLE_DATE.fullmatch(text) or undated(text))


def undated(text: str, *, whole: bool = False) -> tuple[int, int] | None:
    """The two numbers that a spreadsheet made this date from. In any country the less comes first.

    A date that shows its year counts only if `whole`.

    >>> undated("6-Feb"), undated("02-Jun"), undated("2026-02-06")
    ((2, 6), (2, 6), None)
    """
    for form in (*_DATES, _WHOLE_DATE) if whole else _DATES:
        if parts := form.fullmatch(text):
            month = MONTHS.index(parts["month"]) + 1 if parts["month"] in MONTHS else parts["month"]
            less, more = sorted((int(month), int(parts["other"])))
            return less, more
    return None


def meant(path: tuple[str, ...], shape: Shape, text: str) -> str:
    """A cell as `cells.read` takes it. One that holds no value is refused."""
    if path == ("notes",):
        return text
    if _UNDECIDED.fullmatch(text):
        raise Invalid("It gives no value.")
    if _FAILED.fullmatch(text):
        raise Invalid("It is a formula with no result.")
    inner = bare(shape)
    if isinstance(inner, Flag):
        words = _TICKS | _PLAYED if path == ("player",) else _TICKS
        return words.get(fold(text), text)
    if isinstance(inner, Number) and not inner.whole and (share := _PERCENT.fullmatch(text)):
        return number_text(float(share[1].replace(",", ".")) / 100)
    if not is_text(shape) and _WHOLE_DATE.fullmatch(text):
        raise Invalid("It is a date. If the spreadsheet made it from 2/6 or the like, type 2 of 6.")
    return text


def written(shape: Shape, value: object) -> object:
    """A value as a cell. Words that would be taken for something else are written as TOML."""
    cell = cells.written(shape, value)
    if not isinstance(cell, str) or not cell:
        return cell
    if is_nothing(cell) or is_date(cell) or _UNDECIDED.fullmatch(cell) or _FAILED.fullmatch(cell):
        return f'""{cells.as_toml(value)}""' if isinstance(value, str) else cells.as_toml(value)
    return cell
