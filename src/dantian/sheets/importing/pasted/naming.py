"""Choosing a sheet's name among the lines above its first value, by the evidence for each."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dantian.reading.markup import ITALIC, Line
from dantian.reading.names import GRAMMAR
from dantian.sheets.importing.pasted import looks

_USED = 2
"""To be called by a name in the sheet's own sentences counts for more than bold type."""
_SHORTEST_SENTENCE = 4


class Candidate(NamedTuple):
    at: int
    line: Line
    name: str
    in_header: bool
    """The forum's own lines stand between it and the sheet, as they do under a poster's name."""

    @property
    def prominence(self) -> int:
        """Below 0 if the line is more likely something else."""
        line = self.line
        # A line in italics is a motto or an epithet, however large it is.
        motto = line.words.all_marked() & ITALIC and "bold" not in line.style
        if self.in_header:
            return -2
        if motto or (looks.has_figure(self.name) and self.at and not looks.is_set_off(line)):
            return -1
        large = line.style.startswith(("#", "size", "over"))
        return 2 * large + looks.is_set_off(line)

    @property
    def doubt(self) -> str:
        return "It may be the poster's name, or the thread's." if self.in_header else ""


def choose(
    near: Sequence[Candidate], further: Sequence[Candidate], page: Sequence[Line]
) -> tuple[Candidate, list[str]]:
    """The likeliest name, and the others that it could be. Of equals, the first is the title.

    One that is `further` off is chosen only if the sheet's sentences use it.
    """
    sentences = (
        "\n".join(line.text for line in page if _is_sentence(line)) if near[1:] or further else ""
    )
    used = [each for each in (*near, *further) if _is_used(each.name, sentences)]
    best = max(
        (*near, *used), key=lambda each: (each.prominence + _USED * (each in used), -each.at)
    )
    rivals = [
        each
        for each in (*near, *further)
        if each in used
        or each.prominence >= best.prominence
        or (looks.is_set_off(each.line) if each.in_header else each in further)
        or (looks.has_figure(each.name) and not each.in_header)
    ]
    return best, [each.name for each in rivals if each is not best]


def _is_sentence(line: Line) -> bool:
    return len(line.text.split()) >= _SHORTEST_SENTENCE and looks.small_words(line.text) > 0


def _is_used(name: str, sentences: str) -> bool:
    """Whether a sentence opens with it, whole or in part, as in "Wen keeps bees"."""
    words = name.split()
    if words[3:] or any(word.lower() in GRAMMAR or not word.isalpha() for word in words):
        return False
    called = "|".join({name, words[0], words[-1]})
    return bool(re.search(rf"(?m)(?:^|[.!?:] )(?:{called})(?:['’]s)? [a-z]", sentences))
