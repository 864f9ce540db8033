"""An index of the log's words. It only narrows a search: the caller judges each entry as heard."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import merge
from itertools import starmap

from dantian.engine.blocks import Grid, Line, Roll, unfolded
from dantian.mentions import MENTION, mentions_in
from dantian.names import fold
from dantian.store.entry import Entry, Report
from dantian.store.file import Store

# Chinese and Japanese put no space between words, so each character is one.
_WORD = r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+"
"""Its ranges are slow to compile, so that waits until a text needs them."""
_BATCH = 16
_VERSIONS = 2**24
"""An entry is filed under its first place in the log, and then under its own number."""

Term = tuple[str, Sequence[str]]
"""The start of a word, and the ids of the sheets that answer to it."""


def words_in(text: str) -> list[str]:
    """
    >>> words_in("Gu Wen's café: 2d6")
    ['gu', 'wen', 's', 'cafe', '2d6']
    """
    if text.isascii():
        return re.findall("[a-z0-9]+", text.lower())
    return re.findall(_WORD, fold(text))


def text_of(report: Report, *, secrets: bool = True) -> str:
    """All that a search can find in a report; without `secrets`, less what is the GM's alone."""
    if not (secrets or report.hearers):
        return ""
    texts = [report.title, report.note, report.question.text if report.question else ""]
    for block in unfolded((*report.blocks, *report.dropped)):
        if not (secrets or block.to):
            continue
        if isinstance(block, Line):
            texts.append(block.text)
        elif isinstance(block, Roll):
            texts += block.label, block.notation
        elif isinstance(block, Grid):
            texts += block.caption, *(cell for row in block.rows for cell in row)
    for change in (change for change in report.changes if secrets or change.to):
        texts.append(change.who if change.id.startswith("id:") else "")
        texts += (change.field, str(change.after or "")) if report.edit else ()
    return "\n".join(texts)


def _mark(id: str) -> str:
    return "§" + id.partition(":")[2]


def _tokens(entry: Entry, *, secrets: bool) -> str:
    """A sheet is filed by its id too, since players may know it by another name today."""
    words, ids = set[str](), {entry.by}
    for report in entry.reports:
        text = text_of(report, secrets=secrets)
        ids.update(change.id for change in report.changes if secrets or change.to)
        mentions = mentions_in(text)
        ids.update(mention.id for mention in mentions)
        # A name that has been posted, or a face, is found as it was.
        said = (m.written if secrets else f"{m.written} {m.face}" for m in mentions)
        text = " ".join([MENTION.sub(" ", text), *said])
        words.update(words_in(text))
    return " ".join([*words, *(_mark(id) for id in ids if id.startswith("id:"))])


def _place(origin: int, id: int) -> int:
    return origin * _VERSIONS + id - origin


def index(store: Store, last: int, after: Callable[[int], Iterable[Entry]]) -> None:
    """File the newest entries if there are enough. One at a time, it would slow every action."""
    if last - (filed := store["filed"]) >= _BATCH:
        rows = [
            (_place(e.origin, e.id), _tokens(e, secrets=True), _tokens(e, secrets=False))
            for e in after(filed)
        ]
        store.db.executemany("INSERT INTO words (rowid, gm, players) VALUES (?, ?, ?)", rows)
        store["filed"] = last


def candidates(
    store: Store, terms: Iterable[Term], first: int, last: int, *, gm: bool
) -> Iterator[int]:
    """The entries that may have all these terms, from the last back to the first."""
    each = (" OR ".join([f'"{word}"*', *map(_mark, ids)]) for word, ids in terms)
    wanted = f"{'gm' if gm else 'players'} : (({') AND ('.join(each)}))"
    query = "SELECT rowid FROM words(?) WHERE rowid >= ? AND rowid < ? ORDER BY rowid DESC"
    start, end = (min(number, 2**38) * _VERSIONS for number in (first, last + 1))
    filed = (place for (place,) in store.db.execute(query, (wanted, start, end)))
    newest = store.db.execute("SELECT origin, id FROM log WHERE id > ?", (store["filed"],))
    unfiled = sorted((p for p in starmap(_place, newest) if start <= p < end), reverse=True)
    for place in merge(filed, unfiled, reverse=True):
        yield sum(divmod(place, _VERSIONS))


def gone_ids(store: Store) -> list[str]:
    return [id for (id,) in store.db.execute("SELECT id FROM gone")]
