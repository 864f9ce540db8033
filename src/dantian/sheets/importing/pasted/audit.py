"""A second look at a page that has been read, which knows nothing of how it was read.

It lists what no reader can be trusted to own up to: a word that no claim has, a figure that is in
no value, a name that holds a value, and lines that may be about someone else.
"""

import re
from collections.abc import Iterator

from dantian.engine.prose import texts_in
from dantian.names import fold, listed
from dantian.reading.markup import Line, lines_of
from dantian.sheets.importing.draft import Claim, Draft
from dantian.sheets.importing.intake import Intake
from dantian.sheets.importing.pasted import looks
from dantian.sheets.importing.pasted.page import origin_of
from dantian.sheets.importing.vocabulary import vocabulary

_FIGURE = re.compile(r"\d+")
# The 10 and the 7 of "14d10s7" follow from the rest.
_DIE = re.compile(r"(?<=\d)d10s\d+")
_A_COUNT = re.compile(r"(?:^|, )(?:\d+ ?[x×] [A-Z]|[A-Z][\w' ]+ [x×]\d)")


def audit(intake: Intake, source: str) -> None:
    lines = lines_of(source)
    _list_unclaimed(intake, lines)
    quoted = {line.number for line in lines if line.quoted}
    for claim in intake.claims:
        if claim.understood and not claim.doubt and claim.words.text:
            aside = claim.origin.line in quoted and 2 * len(quoted) < len(lines)
            if aside and _figures_taken(claim):
                _list(claim, "It is quoted, and may be someone else's.")
            _list(claim, _lost_figures(claim) or _swallowed(intake, claim))
    for claim, why in _perhaps_anothers(intake):
        _list(claim, why)


def _list(claim: Claim, why: str) -> None:
    if why and claim.understood:
        claim.understood, claim.why = False, why


def _list_unclaimed(intake: Intake, lines: list[Line]) -> None:
    """List the lines with a figure that no claim covers, or with no claim at all."""
    covered = {place for claim in intake.claims for place in claim.words.places}
    wordless = {claim.origin.line for claim in intake.claims if not claim.words.text}
    for line in lines:
        words = looks.prepared(line).words
        left = [at for at, letter in zip(words.places, words.text, strict=True) if letter.isdigit()]
        passed = any(map(str.isalnum, words.text)) and covered.isdisjoint(words.places)
        if (passed or not covered.issuperset(left)) and line.number not in wordless:
            told = "left out" if passed else "has a figure that gave no value"
            intake.note(origin_of(line, words), told, understood=False)


def _figures_taken(claim: Claim) -> bool:
    return any(str(write.value).lstrip("+-")[:1].isdigit() for write in claim.writes)


def _lost_figures(claim: Claim) -> str:
    """Each figure of a line is in some value or name, or has been checked against the rules."""
    if claim.as_it_is or claim.worked_out or claim.read_as.startswith(("as it is", "more of")):
        return ""
    writes = [*claim.writes, *claim.echoes]
    kept = " ".join([claim.read_as, *(f"{w.draft.name} {w.path} {w.value}" for w in writes)])
    had = {*_FIGURE.findall(kept), *_FIGURE.findall(kept.replace(".", ""))}
    places = {at for write in writes for at in range(*write.span)}
    words = claim.words
    text = _DIE.sub(lambda die: " " * len(die[0]), words.text)
    lost = [
        figure[0]
        for figure in re.finditer(r"\d+(?:,\d{3})*", text)
        if figure[0].replace(",", "") not in had and words.places[figure.start()] not in places
    ]
    # As in "Insights (1/3):", where the rules count them.
    if not lost or re.match(r"[^\d:]+\(\d+/\d+\)(:|$)", text):
        return ""
    return f"{listed(lost)} gave no value."


def _swallowed(intake: Intake, claim: Claim) -> str:
    """An entry that is really a label of the sheet, or a heading with its list after it."""
    for write in claim.writes:
        if write.path[-1] == "note" and _A_COUNT.search("".join(texts_in(write.value))):
            return "This may be a list of things, and was taken for one."
        if write.value == {} and len(write.path) == 2 and write.draft.section in intake.game.sheets:
            kind = vocabulary(intake.game, write.draft.section)
            bare = len(claim.writes) == 1 and not claim.followers
            if bare and (kind.heading(write.path[1]) or fold(write.path[1]) in looks.OWN_TOPICS):
                return "This may be a heading, and was taken for an entry."
    return ""


def _perhaps_anothers(intake: Intake) -> Iterator[tuple[Claim, str]]:
    """A sheet has each list once. If one begins again after what could be a name, or after a
    value that was given twice, then a second sheet may have begun unseen."""
    claims = sorted(intake.claims, key=lambda claim: claim.origin.line)
    starts = intake.parts[::-1]
    owner: Draft | None = None
    lists, name, suspect, above = set[str](), "", False, ""
    for claim in claims:
        while starts and claim.origin.line >= starts[-1][0]:
            owner = starts.pop()[1]
            lists, name, suspect = set(), "", False
        text = claim.origin.text
        if claim.read_as.startswith("a heading for "):
            if fold(text) in lists and not suspect and looks.is_someones_name(above):
                name = above
            suspect |= bool(name) and fold(text) in lists
            lists.add(fold(text))
        elif lists and not claim.understood and not suspect and looks.is_someones_name(text):
            name = text
        above = "" if claim.read_as.startswith("a heading for ") else text
        suspect |= bool(name) and "is given twice" in claim.doubt
        if suspect and owner and claim.writes and not claim.doubt:
            why = f"It was taken for {owner.name}'s. If it is {name}'s, write \"Name: {name}\"."
            yield claim, why
