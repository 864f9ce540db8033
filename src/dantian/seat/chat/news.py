"""What a chat room is told of a stretch of the log: the channel, and each seat beyond that."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec import structs

from dantian.engine import EVERYONE, Block, Heading, Line
from dantian.engine.blocks import Roll, unfolded
from dantian.play.chronicle import Chronicle
from dantian.seat.log.entries import EntryView, question_blocks
from dantian.seat.log.narrator import Narrator
from dantian.seat.posts.marks import Mark
from dantian.seat.posts.update import gather, news


class Tidings(NamedTuple):
    corrections: list[str]
    told: dict[int, list[Block]]
    """By entry."""

    def blocks(self) -> list[Block]:
        return [*map(Line, self.corrections), *(b for each in self.told.values() for b in each)]

    def by_thread(self, threads: Mapping[int, int]) -> Iterator[tuple[int, "Tidings"]]:
        """In order, each stretch with the thread that it was played in, or 0."""
        runs = groupby(self.told.items(), lambda each: threads.get(each[0], 0))
        stretches = [(thread, dict(told)) for thread, told in runs]
        first = stretches.pop(0)[1] if stretches and not stretches[0][0] else {}
        yield 0, Tidings(self.corrections, first)
        yield from ((thread, Tidings([], told)) for thread, told in stretches)

    def with_workings(self) -> list[int]:
        return [id for id, blocks in self.told.items() if any(map(_is_working, unfolded(blocks)))]

    def beyond(self, public: "Tidings", *, gm: bool) -> "Tidings":
        """What the channel is not told."""
        return Tidings(
            [each for each in self.corrections if not gm and each not in public.corrections],
            {id: _beyond(own, public.told.get(id), gm) for id, own in self.told.items()},
        )


def tidings(
    chronicle: Chronicle, narrator: Narrator, since: Mark, *, gms_own: bool = True
) -> Tidings:
    """What is new, and what an undo or a redo has brought back.

    What was undone before it could be told is left out. The update owns up to its dice.
    """
    post = gather(chronicle, narrator, again=False, sheets=False, since=since)
    left, entered = chronicle.history.difference(since.head, chronicle.history.head)
    back = news(narrator, [entry for entry in entered if entry.told <= since.last], left, since)
    views = [*(narrator.view(entry, numbered=True) for entry in back), *post.entries]
    standing = (view for view in views if view.source.status != "undone")
    return Tidings(post.corrections, {v.source.id: _told(v) for v in standing if gms_own or v.by})


def _told(view: EntryView) -> list[Block]:
    """An entry up to its open question, which is put by itself."""
    blocks = [_without_echo(block, view.by) for block in view.blocks()]
    if view.action == "meet":  # Who is met is bookkeeping in a post, and here it is all the news.
        blocks = [structs.replace(block, role="outcome") for block in blocks]
    if not (view.question and view.pending) or view.pending.answered:
        return blocks
    blocks = blocks[: -len(list(question_blocks(view.question)))]
    return [] if all(isinstance(block, Heading) for block in blocks) else blocks


def _without_echo(block: Block, player: str | None) -> Block:
    """A title that names its player need not say whom it is by."""
    if not (isinstance(block, Heading) and player and player in block.text):
        return block
    return structs.replace(block, marks=tuple(m for m in block.marks if m != f"by {player}"))


def _beyond(own: list[Block], public: Sequence[Block] | None, gm: bool) -> list[Block]:
    """The outcomes that the channel was not told, under their headings. A name in place of an
    alias is no news to the GM."""
    if public is None:
        return own
    heard, kept, heading = [*map(_gist, unfolded(public))], list[Block](), list[Block]()
    secret = False
    for block in unfolded(own):
        if isinstance(block, Heading):
            heading, secret = [block], "secret" in block.marks
            continue
        news = block.role == "outcome" and _gist(block) not in heard
        if news and (not gm or secret or block.to != EVERYONE):
            kept += *heading, block
            heading = []
    return kept


def _gist(block: Block) -> object:
    """What a block says, whoever hears it."""
    if isinstance(block, Line):
        return block.text
    if isinstance(block, Roll):
        return block.label, block.waves
    return structs.replace(block, to=EVERYONE)


def _is_working(block: Block) -> bool:
    return isinstance(block, Roll) or block.role == "working"
