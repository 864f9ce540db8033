"""Telling what a pasted page adds to a sheet from what the sheet would print by itself."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from dantian.engine import Block, Facts, Grid, Heading, Line, Sheet
from dantian.engine.blocks import unfolded
from dantian.engine.sheets import key_of
from dantian.engine.world import World
from dantian.errors import Refused
from dantian.names import fold, same
from dantian.sheets.importing.cells import GAUGE
from dantian.sheets.importing.draft import Claim, Draft
from dantian.sheets.importing.intake import Intake
from dantian.sheets.importing.labels import words_of
from dantian.sheets.layout import Sight


class Leftover(NamedTuple):
    """Words that no key takes. They may be a figure that the rules work out."""

    draft: Draft
    claim: Claim
    heading: str
    label: str
    text: str
    maximum: bool = False
    """The text is the 36 of "27/36", and the label is the path of the 27."""


class Reprint:
    """All that a sheet's page says."""

    def __init__(self, sight: Sight, sheet: Sheet | None) -> None:
        blocks = [*unfolded(sight.blocks(key_of(sheet)))] if sheet else []
        self._said = {(fold(e), _alike(label, text)) for b in blocks for e, label, text in _said(b)}
        lists = (block.facts for block in blocks if isinstance(block, Facts))
        self.facts = {fact.label: fact.text for facts in lists for fact in facts}
        gauges = (gauge for block in blocks if isinstance(block, Facts) for gauge in block.gauges)
        self._maxima = {words_of(gauge.label): str(gauge.maximum) for gauge in gauges}
        values = sight.values(key_of(sheet)) if sheet else {}
        worked_out = {k: v for k, v in values.items() if not hasattr(sheet, k)}
        self.figures = {words_of(label): str(figure) for label, figure in _figures(worked_out, "")}
        """What the rules work out, by the words of its label."""

    def has(self, label: str, text: str, entry: str = "") -> bool:
        """`entry` is the name that the first cell of a table's row begins with."""
        alike = _alike(label, text)
        if not entry:
            return ("", alike) in self._said
        return any(said == alike and row.startswith(fold(entry)) for row, said in self._said)

    def maximum(self, path: str) -> str | None:
        steps = set(words_of(path).split())
        return next((n for label, n in self._maxima.items() if set(label.split()) <= steps), None)


def _figures(values: Mapping[str, Any], above: str) -> Iterator[tuple[str, object]]:
    for key, value in values.items():
        if isinstance(value, Mapping):
            yield from _figures(value, f"{above} {key}")
        elif isinstance(value, int | float):
            yield f"{above} {key}", value


def _alike(label: str, text: str) -> str:
    gauge = GAUGE.fullmatch(text)
    text = f"{gauge[1]}/{gauge[2]}" if gauge else " ".join(text.split())
    return f"{label}: {text}" if label else text


def _said(block: Block) -> Iterator[tuple[str, str, str]]:
    match block:
        case Facts():
            yield from (("", fact.label, fact.text) for fact in block.facts)
            yield from (("", g.label, f"{g.value}/{g.maximum}") for g in block.gauges)
        case Grid():
            for row in block.rows:
                yield from ((row[0], *cell) for cell in zip(block.header, row, strict=True))
                yield "", "", row[0]
                yield "", row[0], row[-1]
        case Line() | Heading():
            yield "", "", block.text


def account_for(leftovers: Sequence[Leftover], intake: Intake, after: World) -> None:
    """Keep each leftover on its sheet, unless the rules work the same out from the rest."""

    @cache
    def reprint(draft: Draft) -> Reprint:
        sheet = after.get((draft.section, same(draft.name, after.names(draft.section)) or ""))
        return Reprint(Sight(after), sheet if isinstance(sheet, Sheet) else None)

    for left in leftovers:
        if left.claim.doubt:
            continue
        try:
            _account_for(left, reprint(left.draft))
        except Refused as error:
            intake.doubt(left.claim, error.cause)


def _account_for(left: Leftover, page: Reprint) -> None:
    draft, claim = left.draft, left.claim
    if left.maximum:
        claim.worked_out.append(("maxima", left.label))
        if (most := page.maximum(left.label)) != left.text:
            claim.understood = False
            claim.why = f"The rules make its maximum {most}." if most else "It has no maximum."
            draft.add_note(claim, f"As pasted: {claim.origin.text}")
        return
    words = re.sub(r"(?i)\bdmg\b", "damage", f"{left.label} {left.text}")
    figure, label = re.findall(r"\d+", words), re.sub(r"\d+", "", words)
    called = words_of(label if words_of(label) in page.figures else f"{left.heading} {label}")
    worked_out = page.figures.get(called)
    if page.has(left.label, left.text) or figure == [worked_out]:
        claim.read_as = "worked out from the rest"
        figured = figure == [worked_out]
        claim.worked_out.append(("figures", called) if figured else ("facts", left.label))
        return
    claim.understood = False
    if worked_out:
        claim.why = f"The rules work out {worked_out}."
        draft.keep(claim, f"{left.label or label.strip()} (as pasted)", left.text, left.heading)
    elif left.label or left.heading:
        kept = draft.keep(claim, left.label or left.heading, left.text, left.heading)
        claim.understood = draft.labels.only_counters and kept.startswith("counters.")
    else:
        draft.add_note(claim, left.text)
