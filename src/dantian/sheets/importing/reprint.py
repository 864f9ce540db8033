"""Telling what a pasted page adds to a sheet from what the sheet would print by itself."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from dantian.engine import Block, Facts, Game, Grid, Heading, Line, Sheet
from dantian.engine.blocks import unfolded
from dantian.engine.sheets import key_of
from dantian.engine.world import World
from dantian.names import fold, same
from dantian.sheets.importing.cells import GAUGE
from dantian.sheets.importing.draft import Claim, Draft
from dantian.sheets.importing.intake import Intake
from dantian.sheets.importing.outline import as_posted
from dantian.sheets.layout import Sight


class Leftover(NamedTuple):
    """A line or a cell that has no key, or that says more than its key holds."""

    draft: Draft
    claim: Claim
    heading: str
    entry: str
    label: str
    text: str
    in_part: str = ""
    """How it was read, if it was, and what of it was not."""
    read_as: str = ""
    otherwise: Callable[[], None] = lambda: None
    """What else to take from it, if it does not follow from the rest."""


class Reprint:
    """All that a sheet's page says."""

    def __init__(self, world: World, sheet: Sheet | None) -> None:
        blocks = [*unfolded(Sight(world).blocks(key_of(sheet)))] if sheet else []
        self.headers = {block.header[0] for block in blocks if isinstance(block, Grid)}
        said = [each for block in blocks for each in _said(world.game, block)]
        self.labels = {fold(label) for entry, label, _ in said if not entry}
        self._said = {(fold(entry), _alike(label, text)) for entry, label, text in said}

    def has(self, label: str, text: str, entry: str = "") -> bool:
        return (fold(entry), _alike(label, text)) in self._said


def _alike(label: str, text: str) -> str:
    gauge = GAUGE.fullmatch(text)
    text = f"{gauge[1]}/{gauge[2]}" if gauge else " ".join(text.split())
    return f"{label}: {text}" if label else text


def _said(game: Game, block: Block) -> Iterator[tuple[str, str, str]]:
    match block:
        case Facts():
            yield from (("", fact.label, fact.text) for fact in block.facts)
            yield from (("", g.label, f"{g.value}/{g.maximum}") for g in block.gauges)
        case Grid():
            for row in block.rows:
                name = posted.name if (posted := as_posted(game, row[0])) else row[0]
                yield from ((name, *cell) for cell in zip(block.header, row, strict=True))
                yield from [("", "", row[0])] * bool(posted)
        case Line() | Heading():
            yield "", "", block.text


def account_for(leftovers: Sequence[Leftover], intake: Intake, after: World) -> None:
    """Keep each leftover on its sheet, unless the rules work the same out from the rest."""

    @cache
    def reprint(draft: Draft) -> Reprint:
        sheet = after.get((draft.section, same(draft.name, after.names(draft.section)) or ""))
        return Reprint(after, sheet if isinstance(sheet, Sheet) else None)

    for left in leftovers:
        page, claim = reprint(left.draft), left.claim
        if page.has(left.label, left.text, left.entry) or page.has(left.label, left.text):
            claim.read_as = claim.read_as or ("" if claim.writes else "worked out from the rest")
        elif left.in_part:
            left.otherwise()
            claim.read_as, claim.understood = left.in_part, False
        else:
            label = f"{left.entry} {left.label}".strip() or left.heading or "Text"
            differs = bool(left.label) and fold(label) in page.labels
            kept = left.draft.keep(
                claim, f"{label} (as pasted)" if differs else label, left.text, left.heading
            )
            told = f"kept as {kept}" + (", since the rules work out otherwise" if differs else "")
            claim.read_as, claim.understood = told, False
