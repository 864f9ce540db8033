"""The markup of each place that a post is pasted into. Users' text stays text in all of them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence

from dantian.render.text import width_of
from dantian.render.words import one_line, row_text

_BREAK = "\u200b"


class Dialect(ABC):
    limit: int
    """The most characters in one post."""
    between: str = "\n"
    """What stands between the pieces of a post."""
    most_faces: int | None = None
    """How many faces are shown of one roll, where a long list cannot fold."""

    @abstractmethod
    def text(self, text: str) -> str:
        """One line of plain text, escaped."""

    @abstractmethod
    def bold(self, markup: str) -> str: ...

    @abstractmethod
    def italic(self, markup: str) -> str: ...

    @abstractmethod
    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        """A table of plain cells."""

    @abstractmethod
    def spoiler(self, title: str, markup: str) -> str:
        """Markup folded away. The title is ours, never a user's."""

    def heading(self, markup: str) -> str:
        return "\n" + markup


class BBCode(Dialect):
    """XenForo's. It has no escape character, and [PLAIN] does not nest."""

    limit = 10_000
    # Tags, mentions, links, and the smilies that punctuation can spell.
    _ACTIVE = re.compile(
        r"[\[@]|://|www\.|:[^\s\d]|;\S|8-?\)|\b[oO]_[oO]|\([yn]\)|\^_*\^", re.IGNORECASE
    )

    _VOTE = re.compile(r"^(?=[\s-]*\[\s*[xX✓✔]\s*\])")

    def text(self, text: str) -> str:
        # Vote counters read the page as it is shown, where [PLAIN] has left no trace.
        text = self._VOTE.sub("· ", one_line(text))
        if not self._ACTIVE.search(text):
            return text
        # Closing the tag after each bracket means that no tag, nor [/plain], is ever spelled whole.
        return "".join(f"[PLAIN]{part}[/PLAIN]" for part in re.split(r"(?<=\[)", text) if part)

    def bold(self, markup: str) -> str:
        return f"[B]{markup}[/B]"

    def italic(self, markup: str) -> str:
        return f"[I]{markup}[/I]"

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        def row(tag: str, cells: Sequence[str]) -> str:
            return "[TR]" + "".join(f"[{tag}]{self.text(cell)}[/{tag}]" for cell in cells) + "[/TR]"

        return "\n".join(["[TABLE]", row("TH", header), *(row("TD", r) for r in rows), "[/TABLE]"])

    def spoiler(self, title: str, markup: str) -> str:
        return f'[SPOILER="{title}"]{markup}[/SPOILER]'


class Markdown(Dialect):
    """CommonMark, with GitHub's tables and folds."""

    limit = 65_000
    between = "\n\n"
    _PUNCTUATION = re.compile(r"[\\`*_\[\]<|~&$]|^[#>+=:-]")
    _NUMBERED = re.compile(r"^\d+(?=[.)](\s|$))")
    # These link even when escaped.
    _LINK = re.compile(
        r"(?<=@)(?=\S)|(?<=#)(?=\d)|(?<=:)(?=//)|(?<=www)(?=\.)|(?<=:)(?=\w+:)", re.I
    )

    def text(self, text: str) -> str:
        text = self._PUNCTUATION.sub(r"\\\g<0>", self._LINK.sub(_BREAK, one_line(text).strip()))
        return self._NUMBERED.sub(r"\g<0>\\", text)

    def bold(self, markup: str) -> str:
        return f"**{markup}**"

    def italic(self, markup: str) -> str:
        return f"*{markup}*"

    def heading(self, markup: str) -> str:
        return markup

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        top, *body = (f"| {' | '.join(map(self.text, cells))} |" for cells in (header, *rows))
        return "\n".join([top, "|" + "---|" * len(header), *body])

    def spoiler(self, title: str, markup: str) -> str:
        return f"<details><summary>{title}</summary>\n\n{markup}\n\n</details>"


class Discord(Markdown):
    limit = 2_000
    between = "\n"
    most_faces = 120
    _WIDEST = 60

    def text(self, text: str) -> str:
        return super().text(text.replace("<", f"<{_BREAK}"))

    def heading(self, markup: str) -> str:
        return "\n" + markup

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        """Discord has no tables: a narrow one is set in a code block, and a wide one as a list."""
        cells = [[*map(one_line, row)] for row in (header, *rows)]
        widths = [max(map(width_of, column)) for column in zip(*cells, strict=True)]
        if sum(widths) + 2 * len(widths) <= self._WIDEST and not re.search("[`@<]", str(cells)):
            lines = (
                "  ".join(c + " " * (w - width_of(c)) for c, w in zip(row, widths, strict=True))
                for row in cells
            )
            return "\n".join(["```", *map(str.rstrip, lines), "```"])
        return "\n".join("- " + self.text(row_text(header, row)) for row in rows)

    def spoiler(self, title: str, markup: str) -> str:
        return f"{title}: ||{markup}||"


DIALECTS: dict[str, Dialect] = {"bbcode": BBCode(), "markdown": Markdown(), "discord": Discord()}
