"""Where each post ended."""

from msgspec import Struct, json

from dantian.play.chronicle import Chronicle


class Mark(Struct, frozen=True):
    """Where a post ended: the last entry then logged, and the head."""

    last: int
    head: int


def marks_of(chronicle: Chronicle) -> list[Mark]:
    """Where each post ended. Of those made before all were kept, the last two are known."""
    store = chronicle.store
    if store["posts"]:
        return json.decode(store["posts"], type=list[Mark])
    marks = (Mark(store[f"{key}_last"], store[f"{key}_head"]) for key in ("before_post", "post"))
    return [mark for mark in marks if mark.last]


def mark_posted(chronicle: Chronicle, mark: Mark) -> None:
    with chronicle.writing() as world:
        *earlier, last = [Mark(0, 0), *marks_of(chronicle)]
        if mark != last and mark.last >= last.last:
            chronicle.store["posts"] = json.encode([*earlier, last, mark][1:]).decode()
            chronicle.keep_names(mark.last, world)
