"""A report cut down to what a reader wants: its outcomes. No game is known here, only roles."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec import structs

from dantian.engine.blocks import Block, Folded, Heading, Line, Roll, rolls_in
from dantian.render.words import UNROLLED

_ENTRY_NUMBER = re.compile(r"\bentry \d+")


def brief(blocks: Iterable[Block]) -> list[Block]:
    """The outcomes alone; or everything, if there is nothing else to show."""
    whole = list(blocks)
    return outcomes(whole) or whole


def outcomes(blocks: Iterable[Block]) -> list[Block]:
    return [block for heading, body in reports_in(blocks) for block in _report(heading, body)]


def reports_in(blocks: Iterable[Block]) -> list[tuple[Heading | None, list[Block]]]:
    """Each heading with what stands under it."""
    reports: list[tuple[Heading | None, list[Block]]] = [(None, [])]
    for block in blocks:
        if isinstance(block, Heading):
            reports.append((block, []))
        else:
            reports[-1][1].append(block)
    return reports


def _report(heading: Heading | None, body: Sequence[Block]) -> list[Block]:
    kept = list(_outcomes(body))
    if heading is None:
        return kept
    marks = [mark for mark in heading.marks if not _ENTRY_NUMBER.search(mark)]
    if heading.role != "outcome" and not (kept and marks):
        return [Heading(""), *kept] if kept else []
    left_out = _origins(body) - _origins(kept)
    marks += [f"{origin} dice" for origin in UNROLLED if origin in left_out]
    return [Heading(heading.text, tuple(marks), to=heading.to), *kept]


def _origins(blocks: Iterable[Block]) -> Counter[str]:
    return Counter(origin for roll in rolls_in(blocks) for origin in roll.origins)


def _outcomes(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if block.role != "outcome":
            continue
        if isinstance(block, Line):
            yield structs.replace(block, house=())
        elif isinstance(block, Roll):
            yield structs.replace(block, stretches=())
        elif not isinstance(block, Folded):
            yield block
        elif inner := tuple(_outcomes(block.blocks)):
            yield structs.replace(block, blocks=inner)
