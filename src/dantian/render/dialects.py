"""The markup of each place that a post is pasted into. Users' text stays text in all of them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence

from dantian.render.text import width_of
from dantian.render.words import one_line, row_text

_BREAK = "\u200b"
_WIDEST = 60

# Vote counters read the page as it is shown, where escaping has left no trace.
_MARKER = r"\[\s*(?:[xX×✓✔✗✘✕✖☒☑+-]\ufe0f?|[#+]?\d+%?)\s*\]|[☒☑]"
_VOTE = re.compile(rf"^(?=[\s\u200b\ufeff•–—-]*(?:{_MARKER}))")
# Mentions, links, and the smilies that punctuation can spell.
_LIVE = r"@|://|www\.|:[^\s\d]|;\S|(?<!\d)8-?\)|\b[oO]_[oO]|\([yn]\)|\^_*\^"
_TAG_NAMES = (
    "abbr|accordion|anchor|article|attach|b|bgcolor|blur|border|br|center|code|color|div|email"
    "|fieldset|flash|float|font|goto|h[1-6]|heading|highlight|hr|html|i|icode|img|indent"
    "|inlinespoiler|ispoiler|justify|latex|left|li|list|media|noparse|ol|php|plain|post|pre|quote"
    "|right|s|size|slide|spoiler|strike|sub|sup|tab|table|tabs|td|th|thread|tr|u|ul|url|user|youtube"
)
# Neither a ballot's empty box is a tag, nor the task after it, unless a tag has its name.
_TASK = rf"(?<=\[ \]\[)(?!(?:{_TAG_NAMES})\b)\w[\w '’,.?!&-]*\]"
_TAG = rf"\[(?! \]|{_TASK})"


class Dialect(ABC):
    limit: int
    """The most characters in one post."""
    between: str = "\n"
    """What stands between the pieces of a post."""
    nests: bool = True
    """Whether a spoiler can hold tables and other spoilers."""
    most_faces: int | None = None
    """How many faces of one roll a brief post shows."""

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
        """Markup folded away. The title is only letters, digits and spaces."""

    def heading(self, markup: str) -> str:
        return "\n" + markup

    def bullets(self, items: Sequence[str]) -> str:
        """A list of items that are markup already."""
        return "\n".join(f"- {item}" for item in items)


def _aligned(header: Sequence[str], rows: Sequence[Sequence[str]], unsafe: str) -> str | None:
    """A table as lines for a code block, if it is narrow and has none of these characters."""
    cells = [[*map(one_line, row)] for row in (header, *rows)]
    widths = [max(map(width_of, column)) for column in zip(*cells, strict=True)]
    if sum(widths) + 2 * len(widths) > _WIDEST or set(unsafe) & set("".join(map("".join, cells))):
        return None
    return "\n".join(
        "  ".join(c + " " * (w - width_of(c)) for c, w in zip(row, widths, strict=True)).rstrip()
        for row in cells
    )


class BBCode(Dialect):
    """XenForo's. It has no escape character, and [PLAIN] does not nest."""

    limit = 10_000
    # A site may convert Markdown when a post is saved.
    _MARKDOWN = r"\*\S|\S\*|(?<!\w)_|~~|`|\|\||^\s*(?:>|```|(?:#+|[-+*]|\d+[.)])\s|[-=]{3})"
    _ACTIVE = re.compile(f"{_TAG}|{_LIVE}|{_MARKDOWN}", re.IGNORECASE)
    # A bracket that could end [PLAIN] or a tag round it early, or swallow its end.
    _UNRULY = re.compile(r"""(?<=\[)(?=\s*(?:/|plain)|(?![^\[\]"'=]*\]))""", re.IGNORECASE)

    def text(self, text: str) -> str:
        text = _VOTE.sub("· ", one_line(text))
        if not self._ACTIVE.search(text):
            return text
        return "".join(f"[PLAIN]{part}[/PLAIN]" for part in self._UNRULY.split(text) if part)

    def bold(self, markup: str) -> str:
        return f"[B]{markup}[/B]"

    def italic(self, markup: str) -> str:
        return f"[I]{markup}[/I]"

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        def row(tag: str, cells: Sequence[str]) -> str:
            return "[TR]" + "".join(f"[{tag}]{self.text(cell)}[/{tag}]" for cell in cells) + "[/TR]"

        return "\n".join(["[TABLE]", row("TH", header), *(row("TD", r) for r in rows), "[/TABLE]"])

    def bullets(self, items: Sequence[str]) -> str:
        return "\n".join(["[LIST]", *(f"[*]{item}" for item in items), "[/LIST]"])

    def spoiler(self, title: str, markup: str) -> str:
        return f'[SPOILER="{title}"]{markup}[/SPOILER]'


class PhpBB(Dialect):
    """It has no PLAIN, TABLE or SPOILER, so a zero-width space breaks whatever would act."""

    limit = 60_000
    nests = False
    _ACTIVE = re.compile(f"(?={_TAG}|{_LIVE}|8-?\\||(?<=w)ww\\.).", re.IGNORECASE)

    def text(self, text: str) -> str:
        return self._ACTIVE.sub(rf"\g<0>{_BREAK}", _VOTE.sub("· ", one_line(text)))

    def bold(self, markup: str) -> str:
        return f"[b]{markup}[/b]"

    def italic(self, markup: str) -> str:
        return f"[i]{markup}[/i]"

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        if (lines := _aligned(header, rows, "[☒☑")) is not None:
            return f"[code]{lines}[/code]"
        return self.bullets([self.text(row_text(header, row)) for row in rows])

    def bullets(self, items: Sequence[str]) -> str:
        return "\n".join(["[list]", *(f"[*]{item}" for item in items), "[/list]"])

    def spoiler(self, title: str, markup: str) -> str:
        return f"[size=85]{title}: {markup}[/size]"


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
    nests = False
    most_faces = 120
    # One that ends in punctuation leaves it to the sentence, but for a bracket that it opened.
    _ADDRESS = re.compile(
        r"""(https?://\w(?:[^\s<>"()]|\([^\s<>"()]*\))*(?<![.,;:!?'’”*\]]))""", re.I
    )

    def text(self, text: str) -> str:
        """A web address is a link that shows where it leads. The rest is plain."""
        parts = self._ADDRESS.split(one_line(text).strip())
        return "".join(
            self._link(part) if place % 2 else self._plain(part) for place, part in enumerate(parts)
        )

    def _link(self, address: str) -> str:
        # Between angle brackets nothing is markup, but these could still ping or end a spoiler.
        return "<" + re.sub(r"[@`|*\\]", lambda found: f"%{ord(found[0]):X}", address) + ">"

    def _plain(self, text: str) -> str:
        words = text.strip()
        return text.replace(words, super().text(words.replace("<", f"<{_BREAK}")), 1)

    def heading(self, markup: str) -> str:
        return "\n" + markup

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        """Discord has no tables: a narrow one is set in a code block, and a wide one as a list."""
        if (lines := _aligned(header, rows, "`@<")) is not None:
            return f"```\n{lines}\n```"
        return self.bullets([self.text(row_text(header, row)) for row in rows])

    def spoiler(self, title: str, markup: str) -> str:
        return f"{title}: ||{markup}||"


DIALECTS: dict[str, Dialect] = {
    "bbcode": BBCode(),
    "phpbb": PhpBB(),
    "markdown": Markdown(),
    "discord": Discord(),
}
