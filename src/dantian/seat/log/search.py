"""Finding entries by their words, or by who is in them. Only what a seat has heard can match."""

from collections.abc import Iterator

from msgspec import structs

from dantian.errors import Invalid
from dantian.mentions import mentions_in
from dantian.names import ID, fold
from dantian.play.chronicle import Chronicle
from dantian.play.redaction import Redactor
from dantian.seat.log.narrator import Narrator
from dantian.store.entry import Entry
from dantian.store.search import candidates, gone_ids, text_of, words_in

_MOST_WORDS = 20
_UNSEEN = "someone something campaign"
"""The words that stand where a hidden sheet was named."""


def found(
    chronicle: Chronicle, narrator: Narrator, text: str, first: int, last: int
) -> Iterator[Entry]:
    """The entries in which every word of the text starts some word, newest first."""
    if not 1 <= len(wanted := [*dict.fromkeys(words_in(text))]) <= _MOST_WORDS:
        raise Invalid(f"Search for 1 to {_MOST_WORDS} words or names.", field="search")
    gone = gone_ids(chronicle.store)
    terms = [(word, [*_sheets_called(narrator.redactor, word, gone)]) for word in wanted]
    for number in candidates(chronicle.store, terms, first, last, gm=narrator.viewer is None):
        entry = chronicle.history.entry(number)
        if narrator.viewer is None or entry.status in ("live", "aside"):
            heard = _words_heard(narrator, entry)
            if all(any(word.startswith(start) for word in heard) for start in wanted):
                yield entry


def _sheets_called(redactor: Redactor, start: str, gone: list[str]) -> Iterator[str]:
    likely = [
        id
        for id, row in redactor.world.rows.items()
        if ID.fullmatch(id)
        and (start in fold(row.name) or row.aliased or (start in _UNSEEN and row.hidden))
    ]
    for id in dict.fromkeys([*likely, *gone]):
        if any(word.startswith(start) for word in words_in(redactor.label(id) or _UNSEEN)):
            yield id


def _words_heard(narrator: Narrator, entry: Entry) -> set[str]:
    reports, texts = narrator.redactor.reports(entry), [narrator.actor(entry)]
    if narrator.viewer is None:
        mentions = (each for r in entry.reports for each in mentions_in(text_of(r)))
        ids = [*(m.id for m in mentions), *(c.id for r in reports for c in r.changes)]
        texts += (narrator.redactor.label(id) or "" for id in {*ids} if ID.fullmatch(id))
    else:
        # A title that only stands in for a secret one was never indexed.
        titles = {report.title for report in reports if report.action in ("meanwhile", "answer")}
        reports = [structs.replace(r, title="") if r.title in titles else r for r in reports]
    return set(words_in("\n".join([*texts, *map(text_of, reports)]))) if reports else set()
