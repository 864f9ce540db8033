"""What has been posted of a quest, gathered for a site of its own."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from msgspec import json, structs

from dantian.engine import Block, Fact, Facts, Line
from dantian.engine.blocks import Folded
from dantian.engine.prose import texts_in
from dantian.engine.sheets import Key, key_of
from dantian.engine.world import World
from dantian.mentions import finder
from dantian.play.chronicle import Chronicle
from dantian.play.vote import VOTE
from dantian.seat.log.narrator import Narrator
from dantian.seat.overview import title_of
from dantian.seat.posts.changed import Sheets, debuts, opening_figures, sheets_at, what_changed
from dantian.seat.posts.chapters import Chapter, chapters_of
from dantian.seat.posts.charts import Point, charts, dates_in
from dantian.seat.posts.choices import CANCELLED, CHANGES, CORRECTIONS, choices_of
from dantian.seat.posts.corrections import corrections
from dantian.seat.posts.figures import figures_of, in_the_open
from dantian.seat.posts.front_page import front_page
from dantian.seat.posts.items import items_of, passages
from dantian.seat.posts.known import known_text
from dantian.seat.posts.marks import Mark, marks_of
from dantian.seat.posts.reasons import reasons_after
from dantian.seat.posts.update import as_chosen, news, section
from dantian.seat.seals import sealed
from dantian.sheets.layout import Sight, title_of_field
from dantian.store.entry import Entry
from dantian.store.past import rows_at


@dataclass(frozen=True)
class Update:
    title: str
    text: str = ""
    """The GM's own chapter, with its places unfilled."""
    format: str = "bbcode"
    corrections: Sequence[Block] = ()
    entries: Sequence[Sequence[Block]] = ()
    changes: Sequence[Block] = ()


@dataclass(frozen=True)
class Known:
    """Someone or somewhere that readers know of."""

    sheet: Sequence[Block]
    named_in: Sequence[int]
    """The updates, counted from 1."""


@dataclass(frozen=True)
class SealRecord:
    commitment: str
    proof: str | None
    """Once the seal has been opened, and all that its dice were rolled for has been posted."""


@dataclass(frozen=True)
class Site:
    title: str
    credit: str
    front_page: Sequence[Block]
    updates: Sequence[Update]
    progress: Sequence[Block]
    seals: Sequence[SealRecord]
    known: dict[str, Sequence[Known]] = field(default_factory=dict)
    """By the title of their page, such as "Cast" or "Wonders"."""


def gather_site(chronicle: Chronicle) -> Site:
    """Whoever asks, it is told to the readers, as things stood at the last post."""
    marks = [Mark(0, 0), *marks_of(chronicle)]
    world = _as_last_posted(chronicle, marks[-1])
    narrator = Narrator(chronicle, chronicle.redactor(world.readers(), world))
    sight = Sight(world, narrator.viewer)
    players = [key_of(sheet) for sheet in sight.world.players()]
    pages = [block for key in players for block in front_page(sight, key)]
    posted = list(_posted_entries(chronicle, narrator, marks[-1]))
    names = {sight.world.id_of(key) or "": key[1] for key in players}
    updates, progress = _story(chronicle, narrator, marks, posted, names)
    return Site(
        title_of(world),
        f"{world.game.title}: {world.game.credit}",
        pages,
        updates,
        progress,
        list(_seals(chronicle, marks[-1])),
        _known(sight, players, pages, updates),
    )


def gather_known(chronicle: Chronicle) -> str:
    """What readers knew at the last post, for the odds on their site."""
    return known_text(_as_last_posted(chronicle, [Mark(0, 0), *marks_of(chronicle)][-1]))


def _as_last_posted(chronicle: Chronicle, mark: Mark) -> World:
    """The campaign at a post, less whatever has been hidden since."""
    today = chronicle.world().rows
    rows = dict(rows_at(chronicle.history, today, chronicle.history.head, mark.head))
    for id, row in today.items():
        if row.hidden and id in rows and not rows[id].hidden:
            body = json.encode(json.decode(rows[id].body) | {"hidden": True}).decode()
            rows[id] = structs.replace(rows[id], body=body)
    return World(chronicle.game, rows)


def _posted_entries(chronicle: Chronicle, narrator: Narrator, mark: Mark) -> Iterator[Entry]:
    """The entries that stood at a post. What has since been undone or made secret is taken down,
    and any other amendment waits for its post."""
    history, heard = chronicle.history, narrator.redactor.report
    for entry in history.difference(0, mark.head)[1]:
        if entry.status == "live":
            yield entry
        elif (now := history.standing(entry)).status == "live":
            public = {report.deed for report in now.reports if heard(report)}
            if reports := tuple(report for report in entry.reports if report.deed in public):
                yield structs.replace(entry, status="live", reports=reports)


def _story(
    chronicle: Chronicle,
    narrator: Narrator,
    marks: Sequence[Mark],
    posted: Sequence[Entry],
    players: dict[str, str],
) -> tuple[list[Update], list[Block]]:
    """The updates, and the charts of the players' sheets. `players` has their names by id."""
    ends, told = [mark.last for mark in marks], [list[Entry]() for _ in marks]
    for entry in news(narrator, posted, (), marks[0]):
        told[bisect_left(ends, entry.origin)].append(entry)
    ids = {id for id, row in narrator.redactor.world.rows.items() if in_the_open(row)}
    starts, dates = debuts(posted, ids), dates_in(narrator, posted)
    heads = [*(mark.head for mark in marks), *starts.values(), *dates]
    moments = sheets_at(chronicle, narrator.redactor, heads, ids)
    updates, titles = list[Update](), {0: "Start"}
    for post, mark in enumerate(marks):
        chapters = chapters_of(chronicle, post)
        if post:
            since, first = marks[post - 1], chapters.pop(0) if chapters else Chapter()
            new = {id: start for id, start in starts.items() if since.last < start <= mark.last}
            sheets = opening_figures(moments, since.head, new), moments[mark.head]
            update = _update(chronicle, narrator, post, (since, mark), first, told[post], sheets)
            if update.text or update.corrections or update.entries or update.changes:
                titles[mark.head] = update.title or _title(narrator, len(updates) + 1, told[post])
                updates.append(replace(update, title=titles[mark.head]))
        for chapter in chapters:
            title, text = chapter.headed()
            updates.append(Update(title or f"Update {len(updates) + 1}", text, chapter.format))
    return updates, list(
        charts(
            players,
            moments,
            starts,
            dates or {at: Point(title) for at, title in titles.items()},
            marks[-1].head,
        )
    )


def _update(
    chronicle: Chronicle,
    narrator: Narrator,
    post: int,
    marks: tuple[Mark, Mark],
    chapter: Chapter,
    entries: Sequence[Entry],
    sheets: tuple[Sheets, Sheets],
) -> Update:
    """One post. It leaves out what the GM drops today, and the kinds that it was posted without."""
    choices = choices_of(chronicle).dropping([*chapter.left_out, CANCELLED])
    moved = chronicle.history.difference(*(mark.head for mark in marks))
    reasons = reasons_after(chronicle, [post - 1])
    corrected = corrections(chronicle, narrator, moved, marks[0], choices, reasons)
    lines = section("Corrections", (each.line() for each in corrected if each.matters))
    changes = [change for change in narrator.changes(*moved) if not change.told]
    changed = section("What changed", _for_readers(what_changed(changes, *sheets)))
    if changed and any(entry.amends and entry.id > marks[1].last for entry in entries):
        changed.insert(1, Line("As it was posted, before the amendments above."))
    items = passages(items_of(narrator, entries, choices, {}))
    return Update(
        *chapter.headed(),
        chapter.format,
        as_chosen(lines, choices.fate(CORRECTIONS)),
        [_for_readers(item.blocks()) for item in items if item.is_told],
        as_chosen(changed, choices.fate(CHANGES)),
    )


def _for_readers(blocks: Iterable[Block]) -> list[Block]:
    """Every die and working, and no bookkeeping."""
    return [
        structs.replace(block, blocks=tuple(_for_readers(block.blocks)))
        if isinstance(block, Folded)
        else block
        for block in blocks
        if block.role != "bookkeeping"
    ]


def _title(narrator: Narrator, number: int, entries: Sequence[Entry]) -> str:
    voted = (entry for entry in entries if entry.reports[0].action == VOTE)
    plans = (r.title for e in voted for r in narrator.redactor.reports(e) if r.result.get("plan"))
    return ": ".join([f"Update {number}", *[*plans][:1]])


def _seals(chronicle: Chronicle, mark: Mark) -> Iterator[SealRecord]:
    """A proof names each roll, so it waits until they have all been posted."""
    views = sealed.seal_views(chronicle)
    later = chronicle.history.drawn_after(mark.last) if views else ()
    unposted = {entry.stretch.seal for entry in later if entry.stretch}
    for seal in views:
        is_open = seal.revealed and seal.number not in unposted
        yield SealRecord(
            seal.commitment, str(sealed.proof(chronicle, seal.number)) if is_open else None
        )


def _known(
    sight: Sight, players: Sequence[Key], pages: Sequence[Block], updates: Sequence[Update]
) -> dict[str, Sequence[Known]]:
    """The cast is whoever a post or a player's sheet has named. Places need only be no secret."""
    game = sight.world.game
    texts = ["\n".join(texts_in(part)) for part in (pages, *updates)]
    names = (name for _, name in sight.world.every_key(list(game.sheets)))
    everything = finder(name for name in names if any(name in text for text in texts))
    on_sheets, *named = ({*everything.findall(text)} for text in texts)
    figures = {name: figures_of(sight, (section, name)) for section, name in players}

    def known(key: Key) -> Known:
        heading, *rest = front_page(sight, key)
        ties = tuple(
            Fact(f"With {player}", figure.text)
            for player, own in figures.items()
            for spot, figure in own.items()
            if spot.row == key[1] and spot.label and key[0] in game.characters
        )
        sheet = [structs.replace(heading, marks=()), *([Facts(ties)] if ties else []), *rest]
        return Known(sheet, [n for n, names in enumerate(named, 1) if key[1] in names])

    met = on_sheets.union(*named)
    others = (key for key in sight.world.every_key(game.characters) if key not in players)
    found = {"Cast": [known(key) for key in others if key[1] in met]}
    for kind in game.places:
        found[title_of_field(kind.section)] = [*map(known, sight.world.every_key([kind.section]))]
    return {title: each for title, each in found.items() if each or title == "Cast"}
