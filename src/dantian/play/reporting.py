"""From a run to its report, in which every name has become an id."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Any

from msgspec import structs

from dantian.engine.audience import EVERYONE, GM, PARTY, READERS, WHISPER, Audience, either
from dantian.engine.blocks import Block, Folded, Line, Roll, after
from dantian.engine.changes import Change, changes_between, linked_change
from dantian.engine.prose import reworded
from dantian.engine.schema.plain import plain
from dantian.engine.sheets import Character
from dantian.engine.world import World
from dantian.mentions import as_written
from dantian.names import ID, listed
from dantian.play.linking import Spoken
from dantian.play.rule_words import with_own_words_kept
from dantian.play.run import Performance
from dantian.store.entry import Report
from dantian.store.ledger import Kept


class Reporter:
    """Reports on what happened between two worlds."""

    def __init__(self, before: World, after: World) -> None:
        self._before, self._after = before, after
        self.audience = cache(self._audience)

    def id_of(self, name: str | None) -> str:
        ids = (w.id_named([Character.section], name or "") for w in (self._after, self._before))
        return next(filter(None, ids), "")

    def _audience(self, to: Audience) -> Audience:
        if to in (EVERYONE, GM) or self._after.veiled:
            return to
        marks = (
            who if who in (PARTY, READERS) or ID.fullmatch(who) else self.id_of(who) for who in to
        )
        ids = tuple(filter(None, marks))
        players = {self.id_of(sheet.name) for sheet in self._after.players()}
        posted = players and players <= set(ids) and WHISPER not in to
        return either(ids, (READERS,)) if posted else ids

    def blocks(self, blocks: Iterable[Any]) -> tuple[Any, ...]:
        return tuple(map(self._block, blocks))

    def _block(self, block: Block) -> Block:
        if isinstance(block, Folded):
            block = structs.replace(block, blocks=self.blocks(block.blocks))
        return block if block.to == EVERYONE else structs.replace(block, to=self.audience(block.to))

    def changes(self, *, secret: bool) -> tuple[Change, ...]:
        return tuple(
            structs.replace(change, to=GM if secret else self.audience(change.to))
            for change in changes_between(self._before, self._after)
        )

    def report(self, done: Performance, told: int, *, by_gm: bool) -> tuple[Report, dict[str, str]]:
        """A report, and the id behind each name in it.

        `told` is how many blocks were reported before the question that this goes on from.
        """
        run, play, table = done.run, done.play, done.run.table
        blocks = list(after(table.blocks, told))
        if done.tape.advance:
            blocks.append(Line(f"Not asked, so not used: {listed(done.tape.advance)}.", to=GM))
        changes = () if self._after.veiled else self.changes(secret=play.secret)
        report = Report(
            action=play.action,
            title=table.heading or run.action.name.replace("-", " ").capitalize(),
            line=play.line,
            note=play.note,
            rules=play.rules,
            blocks=self.blocks(blocks),
            result=plain(run.result) or {},
            changes=changes,
            edit=run.action.edit,
            to=self.audience(table.to),
            secret=play.secret,
            concealed={field: self.audience(to) for field, to in table.concealed.items()},
            pretence=plain(table.pretence),
            question=run.question,
            asked=self.id_of(run.question.who if run.question else None),
            dropped=self.blocks(done.tape.dropped),
        )
        if report.edit and report.to == EVERYONE and not self._after.veiled:
            heard = either(*(item.to for item in (*changes, *report.blocks)))
            report = structs.replace(report, to=heard)
        if run.action.query and play.line and not table.veiled:
            # In a script a query is logged, and it was answered from what the GM knows.
            report = structs.replace(report, to=GM)
        if table.veiled:
            return reworded(report, as_written), {}
        return self._linked(structs.replace(report, by_player=not by_gm), done)

    def _linked(self, report: Report, done: Performance) -> tuple[Report, dict[str, str]]:
        fields = ("title", "blocks", "result", "pretence", "question", "dropped")
        prose = {field: getattr(report, field) for field in fields}
        # A player's note is in their own words, and is left as it was typed.
        prose |= {} if report.by_player else {"note": report.note}
        worlds = done.world, self._before, self._after
        said = prose, [(c.field, c.before, c.after) for c in report.changes if c.field != "name"]
        spoken = Spoken(done.run, worlds, said, by_gm=not report.by_player)
        if doubtful := spoken.doubtful((report.title, report.blocks)):
            kept = with_own_words_kept(done, doubtful, spoken.ids)
            for field in ("title", "blocks"):
                prose[field] = reworded(prose[field], lambda text: kept.get(text, text))
        in_play = spoken.linker()
        # What is written on a sheet is said of the one whom players know, whatever they wear today.
        writes = done.run.only_writes and any(ID.fullmatch(c.id) for c in report.changes)
        link = spoken.linker(faces=False) if writes else in_play
        changes = tuple(
            linked_change(each, link if ID.fullmatch(each.id) else in_play)
            for each in report.changes
        )
        prose = {f: reworded(held, in_play if f == "note" else link) for f, held in prose.items()}
        return structs.replace(report, changes=changes, **prose), spoken.names


def dropped_dice(deed: str, kept: Kept) -> Report:
    return Report(action="run", title="Dropped dice", deed=deed, to=kept.to, dropped=kept.rolls)


def void_dice(action: str, rolls: Iterable[Roll], to: Audience) -> Report:
    told = Line("The action stopped after dice were drawn, so they count for nothing.")
    # No one saw them, and the rule may not yet have said who may.
    unseen = (structs.replace(roll, to=GM) for roll in rolls if roll.waves)
    return Report(action=action, title="Void dice", blocks=(told, *unseen), to=to)
