"""What an amendment or an undo leaves to tell: what came out differently, and the lost dice."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import structs

from dantian.engine.blocks import Block, Folded, Line, Roll, unfolded
from dantian.numbers import counted
from dantian.store.entry import Entry, Report

_MOST_OWNED = 3


def against(entry: Entry, replaced: Sequence[Entry]) -> Entry:
    """The entry, with whatever those that it replaces already told turned into bookkeeping."""
    earlier = [report for each in replaced for report in each.reports]

    def retold(report: Report) -> Report:
        same = (old for old in earlier if (old.deed, old.to) == (report.deed, report.to))
        told = {_said(block) for old in same for block in unfolded(old.blocks)}
        return structs.replace(report, blocks=tuple(_demoted(report.blocks, told)))

    return structs.replace(entry, reports=tuple(map(retold, entry.reports)))


def _said(block: Block) -> Block:
    return structs.replace(block, slot=0) if isinstance(block, Roll) else block


def _demoted(blocks: Iterable[Block], told: set[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Folded):
            yield structs.replace(block, blocks=tuple(_demoted(block.blocks, told)))
        else:
            yield structs.replace(block, role="bookkeeping") if _said(block) in told else block


def is_told(report: Report) -> bool:
    """Whether a report has an outcome or a die to tell."""
    told = (block for block in unfolded(report.blocks) if block.role != "bookkeeping")
    return any(block.role == "outcome" or isinstance(block, Roll) for block in told)


def is_news(report: Report) -> bool:
    return is_told(report) or bool(report.dropped or report.question)


def dropped(report: Report) -> Iterator[Block]:
    dropped: list[Block] = [
        Line(f"Dropped from {roll.label or roll.notation}: {' '.join(faces)}", to=roll.to)
        for roll in report.rolls
        if (faces := [str(face) for wave in roll.spare for face in wave.faces])
    ]
    dropped += (structs.replace(r, label=f"Dropped: {r.label}".strip(": ")) for r in report.dropped)
    return owned_up(dropped, "dropped or cut short by an amendment")


def owned_up(rolls: Sequence[Block], fate: str) -> Iterator[Block]:
    """Rolls that count for nothing. A few are outcomes; of many, the outcome is their number."""
    many = len(rolls) > _MOST_OWNED
    if many:
        yield Line(f"{counted(len(rolls), 'roll')} were {fate}.")
    yield from (structs.replace(roll, role="working" if many else "outcome") for roll in rolls)
