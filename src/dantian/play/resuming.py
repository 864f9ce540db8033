"""Going on with an action after its question, in a world that may have moved on meanwhile.

What the action did before the question is already saved. It is replayed up to there, and goes on.
If it comes out the same with everyone else's changes put first, it goes on from those, and so
sees them. If not, it goes on from the world that it left, and its changes are laid over theirs.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from msgspec import json, structs

from dantian.engine import HouseRules
from dantian.engine.changes import changed_ids
from dantian.engine.schema.merge import Merge
from dantian.engine.schema.shapes import fields_of, trusting
from dantian.engine.world import Row, World
from dantian.errors import Illegal, Refused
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


def merged(base: World, mine: World, theirs: World) -> tuple[World, list[str]]:
    """Lay my changes over theirs. Gives the world, and the records in which they clashed."""
    rows: dict[str, Row | None] = {}
    clashed = []
    for id in changed_ids(base, mine):
        was, own, other = (world.rows.get(id) for world in (base, mine, theirs))
        if was and own and other and was.body != other.body:
            merge = Merge(adding=True)
            values = merge(*(json.decode(row.body) for row in (was, own, other)))
            rows[id] = structs.replace(own, body=json.encode(values).decode())
            clashed += [own.name or own.section] * merge.clashed
        elif other or not was:
            rows[id] = own
    return _overlaid(theirs, rows), clashed


def merged_anyhow(base: World, mine: World, theirs: World) -> tuple[World, list[str]]:
    """As `merged`; but if that leaves a sheet out of range, my sheets stand whole."""
    try:
        return merged(base, mine, theirs)
    except Illegal:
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

    @staticmethod
    def of(held: Suspended, present: World, save: Callable[[Performance], World]) -> Replay:
        rules: HouseRules = fields_of(present.game.rules).read(held.rules, trusting)
        own = _overlaid(present, held.left)
        begun = _overlaid(own, held.start)

        def run_from(start: World) -> Performance:
            return Performance(held.play, start, rules, held.answers, held.kept, resumed=True).go()

        with suppress(Refused):
            if held.left:
                replay = Replay(run_from(merged(own, begun, present)[0]), present)
                same = replay.reaches(held) and not replay.done.tape.strayed
                if same and not changed_ids(present, save(replay.done)):
                    return replay
        return Replay(run_from(begun), own)

    def reaches(self, held: Suspended) -> bool:
        """Whether it stops at the question that was asked."""
        question, tape = self.done.run.question, self.done.tape
        return bool(question and question.repeats(held.question) and not tape.misfits)
