"""The log as one viewer may read it: without what they were not told, and under names they know."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeVar

from msgspec import json, structs

from dantian.engine.audience import EVERYONE, GM, PARTY, READERS, Audience, Viewer
from dantian.engine.blocks import Block, Folded, Line, Roll
from dantian.engine.changes import Change
from dantian.engine.choices import Question
from dantian.engine.prose import reworded
from dantian.engine.sheets import Character, Sheet
from dantian.engine.table import Table
from dantian.engine.veil import aliases_for, called
from dantian.engine.world import World
from dantian.mentions import (
    AS_WRITTEN,
    MENTION,
    Linker,
    Mention,
    as_written,
    mentions_in,
    spellings,
    telling_parts,
)
from dantian.names import ID, capitalised, fold
from dantian.store.entry import Entry, Report
from dantian.store.records import Gone

T = TypeVar("T")

_SENTENCE_OPENS = re.compile(r"""([:,\[]"|^"|\\n|(?<!\bvs)[.!?](\\"|['”’)])* +)(\\"|['“‘])?$""")


def heard(blocks: Iterable[Block], viewer: Viewer | None) -> Iterator[Block]:
    for block in blocks:
        if viewer is None:
            yield block
        elif viewer.hears(block.to) and isinstance(block, Folded):
            yield _public(structs.replace(block, blocks=tuple(heard(block.blocks, viewer))))
        elif viewer.hears(block.to):
            yield _public(block)


def _public(item: Any) -> Any:
    # Who else knows a thing can be a secret too, and so can how many dice came before.
    if isinstance(item, Roll):
        return structs.replace(item, to=EVERYONE, slot=0)
    return item if item.to == EVERYONE else structs.replace(item, to=EVERYONE)


def as_told(report: Report, viewer: Viewer) -> Report | None:
    """A report without what the viewer was not told."""
    changes = tuple(_public(change) for change in report.changes if viewer.hears(change.to))
    mine = bool(viewer.id) and report.asked == viewer.id
    asking = structs.replace(
        Report(action="answer", title="A question"),
        question=report.question,
        asked=report.asked,
        waiting=report.waiting,
    )
    if not viewer.hears(report.to):
        aloud = [b for b in report.blocks if isinstance(b, Line) and b.aloud and not report.secret]
        if overheard := tuple(heard(aloud, viewer)):
            told = asking if mine else Report(action="", title="")
            return structs.replace(
                told, action="meanwhile", title="Meanwhile", blocks=overheard, changes=changes
            )
        return asking if mine else None
    known = {field: viewer.hears(report.concealed.get(field, EVERYONE)) for field in report.result}
    return structs.replace(
        asking,
        action=report.action,
        title=report.title,
        note=report.note,
        rules=report.rules,
        blocks=tuple(heard(report.blocks, viewer)),
        result={
            field: value if known[field] else report.pretence[field]
            for field, value in report.result.items()
            if known[field] or field in report.pretence
        },
        changes=changes,
        edit=report.edit,
        resumes=report.resumes,
        dropped=tuple(_public(roll) for roll in report.dropped if viewer.hears(roll.to)),
    )


class Posted(NamedTuple):
    """The secret names at a post: each sheet's alias, or None for one hidden or unmet."""

    last: int
    secrets: Mapping[str, str | None]


def secret_names(world: World) -> dict[str, str | None]:
    """What `Posted` keeps of this moment."""
    aliases, readers = aliases_for(world, world.readers()), world.readers()
    secrets: dict[str, str | None] = {}
    for id, row in world.rows.items():
        if row.hidden or row.unmet or row.aliased or any(name in row.name for name in aliases):
            sheet = world.get((row.section, row.name))
            assert isinstance(sheet, Sheet)
            known = not sheet.unmet and readers.hears(sheet.seen_by(Table(world)))
            secrets[id] = called(world, sheet, aliases) if known else None
    return secrets


def linker_for(world: World, names: Mapping[str, str], *, faces: bool = True) -> Linker:
    """For text that is kept plain beside its names' ids, as a waiting question and a ballot are."""

    def mention(name: str, id: str) -> Mention:
        sheet = world.get(key) if faces and (key := world.key_with(id)) else None
        return Mention(id, name, (isinstance(sheet, Character) and sheet.mask) or "")

    return Linker({name: mention(name, id) if id else None for name, id in names.items()})


class Redactor:
    """Reads entries for one viewer, or for the GM, who has every name as it was written.

    For anyone else a mention follows its sheet: its present name or alias, and none if it has since
    been hidden. But a face stays, and what has been posted keeps the name that readers were given.
    """

    def __init__(
        self,
        world: World,
        viewer: Viewer | None,
        gone: Callable[[str], Gone | None],
        posted: Callable[[], Sequence[Posted]] = tuple,
        logged: Callable[[int], Entry] = lambda number: Entry(),
    ) -> None:
        self._logged = logged
        self.world, self.viewer = world, viewer
        self._gone, self._posted = cache(gone), cache(posted)
        self._aliases = aliases_for(world, viewer) if viewer else {}
        self._labels: dict[str, str | None] = {}
        self._read: dict[object, tuple[Sequence[Report], list[Report]]] = {}

    def like(self, viewer: Viewer | None) -> Redactor:
        """For another viewer, at the same moment."""
        return Redactor(self.world, viewer, self._gone, self._posted, self._logged)

    def label(self, id: str) -> str | None:
        """What the viewer calls a sheet, or None if it is hidden from them. "" is no sheet."""
        if id not in self._labels:
            self._labels[id] = self._label(id)
        return self._labels[id]

    def _label(self, id: str) -> str | None:
        all_knowing = self.viewer is None or self.viewer.id == id
        key = self.world.key_with(id)
        if key and isinstance(sheet := self.world.get(key), Sheet):
            if self.viewer is None or all_knowing:
                return sheet.name
            known = not sheet.hidden or self.viewer.hears(sheet.seen_by(Table(self.world)))
            return called(self.world, sheet, self._aliases) if known and not sheet.unmet else None
        gone = None if key else self._gone(id)
        return "" if gone is None else gone.name if all_knowing else gone.shown

    def _label_then(self, id: str, post: Posted | None) -> str | None:
        if post is None or (self.viewer and self.viewer.id == id):
            return self.label(id)
        if id in post.secrets:
            return post.secrets[id] or self.label(id)
        return self._true_name(id)

    def _said(self, mention: Mention, post: Posted | None) -> str | None:
        """What the viewer reads for a mention, or None if its sheet is hidden from them."""
        if self.viewer is None:
            return mention.written
        if mention.face and (not mention.id or mention.id != self.viewer.id):
            return mention.face
        label = self._label_then(mention.id, post)
        # "GU WEN" stays as it was written, for as long as that is who he is.
        same_name = label == "" or (label and _letters(label) == _letters(mention.written))
        return mention.written if same_name else label

    def _spoken(self, value: T, post: Posted | None = None) -> T:
        """A report or a part of one, with its mentions turned into words."""

        def say(found: re.Match[str]) -> str:
            id, written, face = (json.decode(f'"{part}"') for part in found.groups())
            if (said := self._said(Mention(id, written, face), post)) is None:
                row = self.world.rows.get(id) or self._gone(id)
                person = row and row.section in self.world.game.characters
                said = "someone" if person else "something"
            if said.startswith("some") and found.string[found.start() - 1] == '"':
                said = said.capitalize() if said in ("someone", "something", face) else said
            elif said[:1].islower() and said != written and _begins_a_sentence(found):
                said = capitalised(said)
            return json.encode(said).decode()[1:-1]

        # As JSON, all of a report's text is one string, and is done in one pass.
        text, count = MENTION.subn(say, json.encode(value).decode())
        return json.decode(text, type=type(value)) if count else value

    def is_asked(self, asked: str, who: str | None) -> bool:
        """Whether the viewer may read a question. A post puts each player's question to them."""
        if self.viewer is None or self.viewer.id:
            return self.viewer is None or asked == self.viewer.id
        row = self.world.rows.get(asked)
        return (row.name if row else who) in self.viewer.names

    def unheard(self, asked: str) -> Question:
        """Someone else's question: only that play waits and, if it is for a player, for whom."""
        row = self.world.rows.get(asked)
        return Question(who=self.label(asked) if row and row.player else None, text="", kind="text")

    def _post_of(self, entry: Entry) -> Posted | None:
        """The post that gave readers this entry, if one has."""
        posts = self._posted() if self.viewer and entry.told else ()
        at = bisect_left(posts, entry.told, key=lambda post: post.last)
        return posts[at] if at < len(posts) else None

    def reports(self, entry: Entry) -> list[Report]:
        # A post reads each entry several times over.
        key = entry.id, entry.status, entry.told
        if key not in self._read or self._read[key][0] != entry.reports:
            self._read[key] = entry.reports, self._reports(entry)
        return list(self._read[key][1])

    def _reports(self, entry: Entry) -> list[Report]:
        post = self._post_of(entry)
        heard = [report for each in entry.reports if (report := self.report(each, post))]
        if self.viewer is None or entry.status != "undone":
            return heard
        # What was taken back may have been a spoiler, so only its dice are owned up to. Of an
        # amendment, those are the ones that the entry did not have before.
        before = self._logged(entry.amends).reports if entry.amends else ()
        kept = [roll.faces for report in before for roll in report.rolls]
        every = (roll for report in heard for roll in (*report.rolls, *report.dropped))
        rolls = (roll for roll in every if roll.faces not in kept)
        bare = tuple(structs.replace(roll, label="", role="outcome") for roll in rolls)
        return [Report(action="roll", title="Undone dice", blocks=bare)] if bare else []

    def report(self, report: Report, post: Posted | None = None) -> Report | None:
        if self.viewer is None:
            return self._spoken(self._with_audiences_named(self._with_players_version(report)))
        if (told := as_told(report, self.viewer)) is None:
            return None
        if told.question and not self.is_asked(told.asked, _as_written(told.question.who)):
            told = structs.replace(told, question=self.unheard(told.asked), asked="")
        changes = tuple(filter(None, (self._change(each, post) for each in told.changes)))
        of_hidden = self._hides(told.title, post)
        if told.edit and not (changes or told.blocks):
            return None
        if of_hidden and not (changes or told.rolls or told.question):
            return None
        title = "The GM edits the campaign" if of_hidden and told.edit else told.title
        return self._spoken(structs.replace(told, title=title, changes=changes), post)

    def _with_players_version(self, report: Report) -> Report:
        """For the GM: their own prose again, wherever players read other names in it."""
        lines = (block for block in report.blocks if isinstance(block, Line))
        prose = [report.note, *(line.text for line in lines if report.action == "note")]
        if not report.to or not any(prose):
            return report
        readers = self._readers
        read = [(readers._spoken(text), as_written(text)) for text in prose]
        told = [Line(f"Players read: {said}", to=GM) for said, typed in read if said != typed]
        if told:
            how = f"To keep a name as you wrote it, amend this and put {AS_WRITTEN} before it."
            told.append(Line(how, to=GM, role="working"))
        for part, name in spellings("\n".join(said for said, _ in read), readers._parts).items():
            warning = f'Players read "{part}", which may give away {readers._parts[name]}.'
            told.append(Line(warning, to=GM))
        return structs.replace(report, blocks=(*report.blocks, *told)) if told else report

    @cached_property
    def _parts(self) -> dict[str, str]:
        """Each word of an aliased character's name that no one else has, with that name."""
        rows = self.world.rows.values()
        people = self.world.game.characters
        secret = [r.name for r in rows if r.aliased and not r.name_known and r.section in people]
        if not secret:
            return {}
        others = (*self._aliases.values(), *(row.name for row in rows if not row.aliased))
        public = {word for name in others for word in name.split()}
        return {part: name for name in secret for part in telling_parts(name) if part not in public}

    @cached_property
    def _readers(self) -> Redactor:
        return self.like(self.world.readers())

    def _hides(self, text: object, post: Posted | None) -> bool:
        """Whether a text speaks of a sheet that is hidden from the viewer."""
        mentions = mentions_in(text) if isinstance(text, str) and not text.isascii() else ()
        return any(self._said(mention, post) is None for mention in mentions)

    def follow(self, prose: T, names: Mapping[str, str]) -> T:
        """Plain text with each of these sheets called as the viewer now calls it."""
        link = linker_for(self.world, names)

        def today(text: str) -> str:
            if self.viewer:
                return self._spoken(link(text))
            return MENTION.sub(lambda found: self.label(found[1]) or found[2], link(text))

        return reworded(prose, today)

    def _change(self, change: Change, post: Posted | None) -> Change | None:
        who = self._label_then(change.id, post)
        if who is None or self._hides(change.field, post):
            return None
        if change.field == "name" and who and who != self._true_name(change.id):
            return None
        if ID.fullmatch(change.id) and not change.field.isascii():
            change = structs.replace(change, field=MENTION.sub(self._as_known_of_old, change.field))
        before, after = (self._without(value, post) for value in (change.before, change.after))
        told = structs.replace(change, who=who or change.who, before=before, after=after)
        return told if before != after else None

    def _as_known_of_old(self, mention: re.Match[str]) -> str:
        """A relationship keeps the name that players knew before there was an alias."""
        row = self.world.rows.get(mention[1])
        return row.name if row and row.name_known else mention[0]

    def _without(self, value: Any, post: Posted | None) -> Any:
        """A value without the references to what is hidden."""

        def hidden(item: Any) -> bool:
            return (
                isinstance(item, str) and bool(MENTION.fullmatch(item)) and self._hides(item, post)
            )

        if isinstance(value, list):
            return [self._without(item, post) for item in value if not hidden(item)]
        if isinstance(value, dict):
            return {k: self._without(held, post) for k, held in value.items() if not hidden(k)}
        return None if hidden(value) else value

    def _true_name(self, id: str) -> str:
        row = self.world.rows.get(id) or self._gone(id)
        return row.name if row else ""

    def audience(self, to: Audience) -> Audience:
        """A logged audience in words, for the GM, who cares only which players are in it."""
        if to == EVERYONE or PARTY in to or READERS in to:
            return EVERYONE
        return tuple(row.name for who in to if (row := self.world.rows.get(who)) and row.player)

    def _with_audiences_named(self, report: Report) -> Report:
        def named(block: Any) -> Any:
            if isinstance(block, Folded):
                block = structs.replace(block, blocks=tuple(map(named, block.blocks)))
            return (
                block
                if block.to == EVERYONE
                else structs.replace(block, to=self.audience(block.to))
            )

        blocks, dropped = (tuple(map(named, each)) for each in (report.blocks, report.dropped))
        changes = tuple(map(named, report.changes))
        to = self.audience(report.to)
        return structs.replace(report, blocks=blocks, dropped=dropped, changes=changes, to=to)


def _as_written(text: str | None) -> str | None:
    return text and as_written(text)


def _begins_a_sentence(mention: re.Match[str]) -> bool:
    """In JSON. A name that is all of its text is a value, and no sentence."""
    text, (start, end) = mention.string, mention.span()
    return text[end] != '"' and bool(_SENTENCE_OPENS.search(text, max(start - 12, 0), start))


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, fold(name)))
