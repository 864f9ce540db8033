"""What a roster or a pasted page has been found to say, and the account of how it was read.

A reader makes a `claim` for each line or cell, and writes on drafts in its name. A claim that is
refused, now or when its sheet is checked, costs only itself.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

from msgspec import structs

from dantian.engine import Table
from dantian.engine.effects_in_play.entering import names_in, remarks_on
from dantian.engine.schema.plain import plain
from dantian.engine.schema.shapes import each_fault
from dantian.engine.world import World
from dantian.errors import Refused
from dantian.names import fold
from dantian.sheets.account import AccountLine, Origin, Taken
from dantian.sheets.importing.draft import Claim, Draft
from dantian.sheets.importing.labels import Labels
from dantian.sheets.importing.readback import indexed, readback

_SHOWN = 70
_ROWS_READ_BACK = 60


class Intake:
    def __init__(self, world: World) -> None:
        self.world = world
        self.game = world.game
        self.labels = cache(lambda section: Labels(world, section))
        self.drafts: list[Draft] = []
        self.heading: dict[str, Any] = {}
        """The keys that stand above the sheets, such as the game."""
        self.claims: list[Claim] = []
        self.parts: list[tuple[int, Draft | None]] = []
        """The first line of each part of a page, with the sheet that it is about."""
        self.private_lines: set[int] = set()
        """The lines of a page that are marked as the GM's."""
        self._sheets: dict[tuple[str, str], Draft] = {}
        self._kept: dict[Claim, Draft] = {}
        self._names = cache(lambda section: {fold(name): name for name in world.names(section)})

    def draft(self, section: str, name: str, place: str) -> Draft:
        """`place` must tell it from every other draft."""
        draft = Draft(self.labels(section), name, self.existing(section, name), place)
        self.drafts.append(draft)
        if not self.drafted(section, name):
            self._sheets[section, fold(name)] = draft
        return draft

    def sheet(self, section: str, name: str) -> Draft:
        """The one draft of this name, however often a page speaks of it."""
        if (draft := self.drafted(section, name)) is None:
            draft = self.draft(section, name, f'{section} "{name}" ({len(self.drafts) + 1})')
        return draft

    def drafted(self, section: str, name: str) -> Draft | None:
        draft = self._sheets.get((section, fold(name)))
        return None if draft is None or draft.is_void else draft

    def knows(self, section: str, name: str) -> bool:
        return bool(self.drafted(section, name) or self.existing(section, name))

    def existing(self, section: str, name: str) -> Any:
        known = self._names(section).get(fold(name)) if section in self.game.sheets else ""
        return None if known is None else self.world.get((section, known))

    def note(self, origin: Origin, read_as: object, *, understood: bool = True) -> Claim:
        """Account for words that give no value, such as a heading."""
        self.claims.append(claim := Claim(origin, read_as=str(read_as), understood=understood))
        return claim

    @contextmanager
    def claim(self, origin: Origin, keeper: Draft | None, label: str = "") -> Iterator[Claim]:
        """Read one line or cell. If that is refused, nothing of it is taken but its words."""
        self.claims.append(claim := Claim(origin, keeper, label))
        try:
            yield claim
        except Refused as error:
            self.doubt(claim, " ".join(fault.cause for fault in each_fault(error)))

    def doubt(self, claim: Claim, why: str) -> None:
        """Take back what a claim wrote, and keep its words where only the GM sees them."""
        if claim.doubt:
            return
        claim.doubt = why
        for draft in {write.draft for write in claim.writes}:
            draft.replay()
        self._keep_words(claim)
        for follower in claim.followers:
            follower.private |= claim.private
            self.doubt(follower, why)

    def drop(self, causes: Mapping[Draft, str]) -> None:
        """Give up the sheets that cannot be made."""
        fallen = {draft: list[Claim]() for draft in causes}
        for draft, why in causes.items():
            draft.dropped = why
            for write in draft.writes:
                write.claim.doubt = write.claim.doubt or why
        for claim in self.claims if causes else ():
            for each in {claim.keeper, *(write.draft for write in claim.writes)}:
                if each in fallen:
                    fallen[each].append(claim)
        heirs = {fold(draft.name): draft for draft in reversed(self.drafts) if not draft.dropped}
        for draft, why in causes.items():
            for claim in fallen[draft]:
                claim.doubt = claim.doubt or why
                if claim.keeper is draft:
                    claim.keeper = heirs.get(fold(draft.name))
                for write in claim.writes:
                    write.draft.replay()
                self._keep_words(claim)
                for follower in claim.followers:
                    self.doubt(follower, why)
            if not fallen[draft]:
                self.note(Origin(draft.place, draft.name), f"left out. {why}", understood=False)

    def _keep_words(self, claim: Claim) -> None:
        keeper = claim.keeper
        if (
            keeper is None
            or keeper.section not in self.game.sheets
            or self._kept.get(claim) is keeper
        ):
            return
        self._kept[claim] = keeper
        words = ": ".join(filter(None, (claim.label or claim.about, claim.origin.text)))
        keeper.add_note(kept := Claim(claim.origin), words)
        # Whatever was meant to conceal them, they must not come in unconcealed.
        if any(write.path[0] in ("hidden", "alias") for write in claim.writes):
            keeper.extend(kept, ("notes",), "Hidden on import, until that is put right.")
            keeper.concealed = True

    def document(self) -> dict[str, Any]:
        """The same as the data of a sheets file."""
        document = dict(self.heading)
        for draft in self.drafts:
            if draft.is_void:
                continue
            if draft.section in self.game.sheets:
                document.setdefault(draft.section, []).append(draft.finished())
            else:
                document[draft.section] = draft.finished()
        return document

    def account(self, after: World) -> list[AccountLine]:
        told = (claim for claim in self.claims if not _goes_without_saying(claim))
        return [*self.lines(told, after).values()]

    def lines(self, claims: Iterable[Claim], after: World) -> dict[Claim, AccountLine]:
        """Each with its values as they stand in the campaign once it is loaded."""

        @cache
        def loaded(draft: Draft) -> Any:
            return indexed(plain(after.get((draft.section, draft.saved_name)), exact=True))

        self._note_remarks(after)
        return {claim: self._line(claim, loaded) for claim in claims}

    def _note_remarks(self, after: World) -> None:
        """List the lines whose words look like a rule and make none."""
        table = Table[Any](after)
        names = cache(partial(names_in, table))

        @cache
        def faults(draft: Draft) -> dict[str, str]:
            record = after.get((draft.section, draft.saved_name))
            found = remarks_on(table, record, names()) if record else ()
            return {fold(remark.holder): remark.told for remark in found if remark.fault}

        for claim in self.claims:
            for write in claim.writes if not (claim.doubt or claim.why) else ():
                holder = write.path[-2] if write.path[1:] else write.draft.name
                if write.holds_effects and (fault := faults(write.draft).get(fold(holder))):
                    claim.understood, claim.why = False, fault

    def _line(self, claim: Claim, loaded: Callable[[Draft], Any]) -> AccountLine:
        keeper, origin = claim.keeper, claim.origin
        taken = tuple(
            Taken(write.draft.section, write.draft.name, path, shown, write.span)
            for write in (() if claim.doubt else claim.writes)
            for path, shown in readback(write, loaded(write.draft))
        )
        inner = {each.path[:-1] for each in taken}
        taken = tuple(each for each in taken if each.path not in inner or each.value != "listed")
        if claim.doubt:
            kept = "kept in notes" if keeper and claim in self._kept else "left out"
            told = f"{kept}. {claim.doubt}"
        else:
            told = claim.read_as or "; ".join(_told(each, keeper) for each in taken)
            told = told or ("as it is" if claim.as_it_is else "nothing")
            told = f"{told.removesuffix('.')}. {claim.why}" if claim.why else told
        understood = claim.understood and not claim.doubt
        if claim.about and not understood:
            origin = structs.replace(origin, text=f"{claim.about}: {origin.text}")
        return AccountLine(
            *structs.astuple(origin),
            read_as=told,
            understood=understood,
            section=keeper.section if keeper else "",
            sheet=keeper.name if keeper else "",
            taken=taken,
        )


def _goes_without_saying(claim: Claim) -> bool:
    """Far down a long roster, a column speaks for the cells that were read as it says."""
    plain = claim.understood and not claim.doubt and not claim.read_as
    return plain and bool(claim.origin.column) and claim.origin.line > _ROWS_READ_BACK


def _told(taken: Taken, keeper: Draft | None) -> str:
    own = keeper and (keeper.section, keeper.name) == (taken.section, taken.sheet)
    whose = "" if own or not taken.sheet else f"{taken.sheet}: "
    value = taken.value if len(taken.value) <= _SHOWN else taken.value[: _SHOWN - 3] + "..."
    return f"{whose}{'.'.join(taken.path)} = {' '.join(value.split())}"
