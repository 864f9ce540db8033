"""Why the GM amended or undid an entry."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import json

from dantian.play.chronicle import Chronicle
from dantian.seat.posts.marks import marks_of
from dantian.store.entry import Entry

Reasons = Mapping[int, Sequence[str]]
"""By the number that each entry was first logged under."""


def reasons_after(chronicle: Chronicle, posts: Iterable[int]) -> Reasons:
    """Those that were given after each of these posts and before the next."""
    found: dict[int, list[str]] = {}
    for post in posts:
        given = json.decode(chronicle.store[f"reasons {post}"] or "{}", type=dict[int, list[str]])
        found |= {origin: [*found.get(origin, ()), *told] for origin, told in given.items()}
    return found


def give_reason(
    chronicle: Chronicle, entries: Iterable[Entry], why: str, *, adding: bool, again: bool = False
) -> None:
    """Keep a reason for the next post or, `again`, for the last. Unless `adding`, it replaces
    those given so far."""
    why = " ".join(why.split())
    told = [f"{why}." if why[-1].isalnum() else why] if why else []
    with chronicle.store.writing(counted=False):
        post = len(marks_of(chronicle)) - (1 if again else 0)
        old = reasons_after(chronicle, [post])
        new = {e.origin: [*(old.get(e.origin, ()) if adding else ()), *told] for e in entries}
        if told or old:
            chronicle.store[f"reasons {post}"] = json.encode({**old, **new}).decode()
