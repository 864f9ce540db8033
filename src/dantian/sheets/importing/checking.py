"""Loading drafts, and finding the line to blame when a sheet fails its own checks."""

import re
from collections.abc import Sequence
from typing import Any

from dantian.engine import Table
from dantian.engine.schema.shapes import each_fault
from dantian.engine.sheets import Key
from dantian.engine.world import World
from dantian.errors import Refused
from dantian.names import fold
from dantian.sheets import document
from dantian.sheets.importing import cells
from dantian.sheets.importing.draft import Claim, Draft, Write
from dantian.sheets.importing.intake import Intake

_NO_RULE = " => no rule"


def load(intake: Intake, table: Table[Any]) -> list[Key]:
    """Load all that passes. Only a fault that lies in no sheet is refused."""
    before, said = intake.world, len(table.blocks)
    while True:
        try:
            return document.load(table, before, intake.document())
        except Refused as error:
            faults = each_fault(error)
            drafts = {draft.place: draft for draft in intake.drafts if not draft.is_void}
            blamed: dict[Draft, list[Refused]] = {}
            for fault in faults:
                if fault.place and (draft := drafts.get(str(fault.place[0]))):
                    blamed.setdefault(draft, []).append(fault)
            if not blamed:
                raise
        for draft, own in blamed.items():
            _mend(intake, table.world, draft, own)
        table.world = before.fork()
        del table.blocks[said:]


def _mend(intake: Intake, world: World, draft: Draft, faults: Sequence[Refused]) -> None:
    """Take back at least one claim, or else the sheet."""
    found = {}
    for fault in faults:
        if claim := _to_blame(world, draft, fault):
            found[claim] = fault.cause
    for claim, why in found.items():
        if not _kept_as_words(world, draft, claim, why):
            intake.doubt(claim, why)
    if not found:
        intake.drop(draft, " ".join(fault.cause for fault in faults))


def _kept_as_words(world: World, draft: Draft, claim: Claim, why: str) -> bool:
    """A trait whose rule is refused is still a trait, and its words are still its words."""
    ruled = [w for w in claim.writes if w.draft is draft and w.holds_effects]
    if not ruled or any(str(text).endswith(_NO_RULE) for w in ruled for text in w.value):
        return False
    for write in ruled:
        write.value[:] = [f"{text}{_NO_RULE}" for text in write.value]
    claim.understood, claim.why = False, f"No rule: {why}"
    return why not in _causes(world, draft, ())


def _to_blame(world: World, draft: Draft, fault: Refused) -> Claim | None:
    path = [fold(str(step).strip('"')) for step in fault.place[1:]]
    writes = [write for write in draft.writes if not write.claim.doubt]
    near = [write for write in writes if path and _touches(write, path)]
    if len({write.claim for write in near}) == 1:
        return near[0].claim
    if fault.cause not in _causes(world, draft, ()):
        return near[-1].claim if near else None
    # The likeliest is one that the fault names, and of those the last.
    named = sorted(near or writes, key=lambda write: _mentions(write, fault))
    suspects: list[Claim] = [*dict.fromkeys(write.claim for write in reversed(named))]
    for claim in suspects:
        if _gist(fault.cause) not in map(_gist, _causes(world, draft, [claim])):
            return claim
    # Several say the same wrong thing.
    return suspects[0] if suspects and fault.cause not in _causes(world, draft, suspects) else None


def _gist(cause: str) -> str:
    """A skill that is over a lower cap has the same fault as before."""
    return re.sub(r"\d+", "", cause)


def _touches(write: Write, path: Sequence[str]) -> bool:
    own = [*map(fold, write.path)]
    if any(mine != theirs for mine, theirs in zip(own, path, strict=False)):
        return False
    if path[len(own) :] and isinstance(write.value, dict | list) and write.adding:
        return path[len(own)] in map(fold, cells.entry_names(write.value))
    return True


def _mentions(write: Write, fault: Refused) -> int:
    words = [*write.path, *cells.entry_names(write.value), str(write.value)]
    cause = fold(fault.cause)
    return sum(fold(word).replace("_", " ") in cause for word in words if word)


def _causes(world: World, draft: Draft, without: Sequence[Claim]) -> list[str]:
    """What is wrong with one sheet, among the others, if some claims are left out."""
    name = draft.saved_name
    before = world.fork()
    if name:
        before.put((draft.section, name), draft.old)
    try:
        draft.replay({each for claim in without for each in (claim, *claim.followers)})
        values = draft.finished()
        document.load(Table[Any](before), before, {draft.section: [values] if name else values})
    except Refused as error:
        return [fault.cause for fault in each_fault(error)]
    finally:
        draft.replay()
    return []
