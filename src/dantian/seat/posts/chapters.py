"""The chapters that were posted, kept for the readers' site."""

from msgspec import Struct, json, structs

from dantian.play.chronicle import Chronicle

_LONGEST_TITLE = 100
_NUMBERED = ("chapter", "part", "book", "arc", "interlude", "prologue", "epilogue", "week", "turn")


class Chapter(Struct, frozen=True, omit_defaults=True):
    text: str = ""
    """The GM's own, with its places still unfilled."""
    format: str = "bbcode"
    title: str = ""
    """As the GM gave it, if they did."""
    left_out: tuple[str, ...] = ()
    """The kinds of entry that were switched off when it was posted."""

    def headed(self) -> tuple[str, str]:
        """Its title, and its text without that. A first line that is set as a title is one."""
        if not self.text:
            return self.title, ""
        from dantian.reading.markup import lines_of

        first, _, rest = self.text.lstrip("\ufeff \t\r\n").partition("\n")
        line = next((line for line in lines_of(first) if line.text), None)
        if line is None or len(line.text) > _LONGEST_TITLE or "{{" in line.text:
            return self.title, self.text
        word = line.text.split()[0].rstrip(":").lower()
        numbered = word in _NUMBERED and not line.text.endswith(".")
        # A line that opens a tag for the lines after it, as a spoiler's does, stays.
        alone = first.count("[/") * 2 == first.count("[")
        if not (numbered or (line.style and alone)) or self.title not in ("", line.text):
            return self.title, self.text
        return line.text, rest.lstrip("\r\n") if alone else self.text


def chapters_of(chronicle: Chronicle, post: int) -> list[Chapter]:
    """Those of a post, counted from 1. The first holds its update. The others were posted before
    anything more was played, as are all those of post 0."""
    return json.decode(chronicle.store[f"chapters {post}"] or "[]", type=list[Chapter])


def keep(chronicle: Chronicle, post: int, chapter: Chapter, *, first: bool, again: bool) -> None:
    """Keep a chapter with a post. One that is posted `again`, or under the same title, replaces
    the last."""
    kept = [] if first else chapters_of(chronicle, post) or ([Chapter()] if post else [])
    title = chapter.headed()[0]
    if not (first or chapter.text or (title and kept)):
        return
    again = again or not chapter.text
    if kept and (
        again or chapter.text == kept[-1].text or (title and title == kept[-1].headed()[0])
    ):
        last = kept.pop()
        chapter = structs.replace(
            chapter if chapter.text else last,
            title=chapter.title or ("" if title else last.title),
            left_out=last.left_out,
        )
    chronicle.store[f"chapters {post}"] = json.encode([*kept, chapter]).decode()
