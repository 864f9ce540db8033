"""Loading drafts, and finding the line to blame when a sheet fails its own checks."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from dantian.engine import Table
from dantian.engine.schema.shapes import each_fault
from dantian.engine.sheets import Key
from dantian.errors import Refused
from dantian.names import fold
from dantian.sheets import document
from dantian.sheets.importing import cells
from dantian.sheets.importing.assuming import assume_the_unsaid, list_assumed_maxima
from dantian.sheets.importing.draft import Claim, Draft, Write
from dantian.sheets.importing.intake import Intake
from dantian.sheets.importing.surroundings import Surroundings

_NO_RULE = " => no rule"
_LONG_LIST = 12


def load(intake: Intake, table: Table[Any]) -> list[Key]:
    """Load all that passes. Only a fault that lies in no sheet is refused."""
    before, said = intake.world, len(table.blocks)
    assume_the_unsaid(intake)
    while True:
        try:
            keys = document.load(table, before, intake.document())
        except Refused as error:
            faults = each_fault(error)
            drafts = {draft.place: draft for draft in intake.drafts if not draft.is_void}
            blamed: dict[Draft, list[Refused]] = {}
            for fault in faults:
                if fault.place and (draft := drafts.get(str(fault.place[0]))):
                    blamed.setdefault(draft, []).append(fault)
            if not blamed:
                raise
        else:
            list_assumed_maxima(intake, table.world)
            return keys
        surroundings = Surroundings(table.world)
        lost = {
            draft: " ".join(fault.cause for fault in own)
            for draft, own in blamed.items()
            if not _Inquest(intake, surroundings, draft).mends(own)
        }
        intake.drop(lost)
        table.world = before.fork()
        del table.blocks[said:]


class _Inquest:
    """Why one sheet fails."""

    def __init__(self, intake: Intake, surroundings: Surroundings, draft: Draft) -> None:
        self._intake, self._surroundings, self._draft = intake, surroundings, draft
        self._writes = [write for write in draft.writes if not write.claim.doubt]
        self._by_entry = defaultdict[tuple[str, ...], list[Write]](list)
        for write in self._writes:
            self._by_entry[tuple(map(fold, write.path[:2]))].append(write)

    def mends(self, faults: Sequence[Refused]) -> bool:
        """Take back at least one claim, if any is to blame."""
        found = {claim: fault.cause for fault in faults if (claim := self._to_blame(fault))}
        if len(found) == 1:
            found |= self._alike(*found)
        for claim, why in found.items():
            if not self._kept_as_words(claim, why):
                self._intake.doubt(claim, why)
        return bool(found)

    def _alike(self, blamed: Claim) -> Iterator[tuple[Claim, str]]:
        """The other entries of a long list that fail as this one does. A sheet's checks stop at
        the first, so each is tried by itself."""
        path = next((w.path for w in blamed.writes if w.draft is self._draft and w.path[1:]), ("",))
        entries = [w for key, w in self._by_entry.items() if key[0] == path[0] and key[1:]]
        if len(entries) < _LONG_LIST:
            return
        rest = [w for w in self._writes if w.path[0] not in (path[0], "notes")]
        usual = self._causes(rest)
        for writes in entries:
            if len(claims := {write.claim for write in writes}) == 1:
                causes = (each for each in self._causes([*rest, *writes]) if each not in usual)
                named = (each for each in causes if fold(writes[0].path[1]) in fold(each))
                if cause := next(named, None):
                    yield claims.pop(), cause

    def _kept_as_words(self, claim: Claim, why: str) -> bool:
        """A trait whose rule is refused is still a trait, and its words are still its words."""
        ruled = [w for w in claim.writes if w.draft is self._draft and w.holds_effects]
        if not ruled or any(str(text).endswith(_NO_RULE) for w in ruled for text in w.value):
            return False
        for write in ruled:
            write.value[:] = [f"{text}{_NO_RULE}" for text in write.value]
        claim.understood, claim.why = False, f"No rule: {why}"
        self._draft.replay()
        return why not in self._causes_without(())

    def _to_blame(self, fault: Refused) -> Claim | None:
        path = [fold(str(step).strip('"')) for step in fault.place[1:]]
        near = self._writes
        if path[1:]:
            near = [*self._by_entry.get((path[0],), ()), *self._by_entry.get((*path[:2],), ())]
        near = [write for write in near if path and _touches(write, path)]
        if len({write.claim for write in near}) == 1:
            return near[0].claim
        if fault.cause not in self._causes_without(()):
            return near[-1].claim if near else None
        # The likeliest is one that the fault names, and of those the last.
        named = sorted(near or self._writes, key=lambda write: _mentions(write, fault))
        suspects: list[Claim] = [*dict.fromkeys(write.claim for write in reversed(named))]
        for claim in suspects:
            if _gist(fault.cause) not in map(_gist, self._causes_without([claim])):
                return claim
        # Several say the same wrong thing.
        if suspects and fault.cause not in self._causes_without(suspects):
            return suspects[0]
        return None

    def _causes_without(self, claims: Sequence[Claim]) -> list[str]:
        gone = {each for claim in claims for each in (claim, *claim.followers)}
        return self._causes([write for write in self._writes if write.claim not in gone])

    def _causes(self, writes: Sequence[Write]) -> list[str]:
        """What would be wrong with the sheet, among the others, if it had only these."""
        draft, name = self._draft, self._draft.saved_name
        try:
            values = draft.with_only(writes).finished()
            before = self._surroundings.of(values, draft.old)
            if name:
                before.put((draft.section, name), draft.old)
            document.load(Table[Any](before), before, {draft.section: [values] if name else values})
        except Refused as error:
            return [fault.cause for fault in each_fault(error)]
        return []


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
