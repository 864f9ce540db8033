"""Going on with an action after its question, in a world that may have moved on meanwhile.

What the action did before the question is already saved. It is replayed up to there, and goes on.
If it comes out the same with everyone else's changes put first, it goes on from those, and so
sees them. If not, it goes on from the world that it left, and its changes are laid over theirs.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from msgspec import json, structs

from dantian.engine import HouseRules, Table
from dantian.engine.blocks import unfolded
from dantian.engine.changes import changed_ids
from dantian.engine.schema.merge import Merge
from dantian.engine.schema.shapes import fields_of, trusting
from dantian.engine.world import Row, World
from dantian.errors import Illegal, Refused, Way
from dantian.names import ID
from dantian.play.run import Performance
from dantian.store.suspended import Suspended


def _overlaid(world: World, records: Mapping[str, Row | None]) -> World:
    """The world with some records as they once were, under their present names."""
    rows = dict(world.rows)
    for id, row in records.items():
        if row is None:
            rows.pop(id, None)
        else:
            rows[id] = structs.replace(row, name=rows.get(id, row).name)
    return world.with_rows(rows) if records else world


def merged(
    base: World, mine: World, theirs: World, *, adding: bool = True
) -> tuple[World, list[str]]:
    """Lay my changes over theirs. Gives the world, and the records in which they clashed.

    It is refused if changes that are each sound put a record out of its limits together.
    """
    rows: dict[str, Row | None] = {}
    shared, clashed = [], []
    for id in changed_ids(base, mine):
        was, own, other = (world.rows.get(id) for world in (base, mine, theirs))
        if was and own and other and was.body != other.body:
            merge = Merge(adding=adding)
            values = merge(*(json.decode(row.body) for row in (was, own, other)))
            rows[id] = structs.replace(own, body=json.encode(values).decode())
            shared.append(id)
            clashed += [own.name or own.section] if merge.clashed else []
        elif other or not was:
            rows[id] = own
    world = _overlaid(theirs, _without_the_gone(rows, mine, theirs))
    for id in shared:
        if (fault := _fault(world, id)) and not (_fault(theirs, id) or _fault(mine, id)):
            raise Illegal(fault.cause)
    return world, clashed


def _fault(world: World, id: str) -> Refused | None:
    try:
        if (key := world.key_with(id)) and (record := world.get(key)):
            record.settle(Table(world))
    except Refused as error:
        return error
    return None


def _without_the_gone(
    rows: dict[str, Row | None], mine: World, theirs: World
) -> dict[str, Row | None]:
    """What refers to a sheet that has been removed meanwhile keeps its name, as text."""

    def name(id: re.Match[str]) -> str:
        gone = id[1] in mine.rows and id[1] not in theirs.rows and id[1] not in rows
        return json.encode(mine.rows[id[1]].name).decode() if gone else id[0]

    ids = re.compile(f'"({ID.pattern})"')
    return {
        id: structs.replace(row, body=ids.sub(name, row.body)) if row else None
        for id, row in rows.items()
    }


def merged_anyhow(base: World, mine: World, theirs: World) -> tuple[World, list[str]]:
    """As `merged`; but if that breaks a limit my numbers stand, or at worst my whole sheets."""
    for adding in (True, False):
        with suppress(Illegal):
            return merged(base, mine, theirs, adding=adding)
    rows = {id: mine.rows.get(id) for id in changed_ids(base, mine)}
    return _overlaid(theirs, rows), [row.name or row.section for row in rows.values() if row]


def taken_back(held: Suspended, present: World) -> World:
    """The world without what a waiting action has done so far."""
    own = _overlaid(present, held.left)
    return merged_anyhow(own, _overlaid(own, held.start), present)[0]


@dataclass(frozen=True)
class Replay:
    """A waiting action, run again as far as its question."""

    done: Performance
    own: World
    """The world at the question, as the action sees it."""
    word_for_word: bool = False

    @staticmethod
    def of(held: Suspended, present: World, save: Callable[[Performance], World]) -> Replay:
        rules: HouseRules = fields_of(present.game.rules).read(held.rules, trusting)
        own = _overlaid(present, held.left)
        begun = _overlaid(own, held.start)

        def run_from(start: World) -> Performance:
            return Performance(held.play, start, rules, held.answers, held.kept, resumed=True).go()

        if held.left and not (held.kept.rolls or held.start or held.answers):
            # It has done nothing but ask, so there is nothing to keep from the present.
            try:
                return Replay(run_from(present), present, word_for_word=True)
            except Refused as error:
                error.ways.append(Way("drop the action", action="cancel"))
                raise
        as_it_was = Replay(run_from(begun), own)
        with suppress(Refused):
            if held.left:
                anew = Replay(run_from(merged(own, begun, present)[0]), present)
                same = anew.told == as_it_was.told and not anew.done.tape.strayed
                if same and not changed_ids(present, save(anew.done)):
                    return anew
        return as_it_was

    @property
    def told(self) -> object:
        """All that it has said but for its bookkeeping, which others' changes may well alter."""
        blocks = unfolded(self.done.run.table.blocks)
        question = self.done.run.question
        return [b for b in blocks if b.role != "bookkeeping"], question and question.text

    def reaches(self, held: Suspended) -> bool:
        """Whether it stops at the question that was asked."""
        question = self.done.run.question
        if question is None or self.done.tape.misfits or not question.repeats(held.question):
            return False
        return not self.word_for_word or question.text == held.question.text
