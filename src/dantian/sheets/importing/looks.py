"""What a line of a page looks like, in any game: a name, a heading, the forum's own, a secret."""

import re
from dataclasses import replace

from dantian.names import fold
from dantian.reading.markup import BOLD, COVERED, END, SPOILER, Line
from dantian.reading.names import GRAMMAR
from dantian.reading.words import keys_of, phrases

SHOWN_SPOILER = "shown spoiler"
"""The style of a spoiler's title as a browser shows it. Nothing marks where it ends."""
COLON = ":"

LABELLED = re.compile(r"([^:=.!?]{1,60}?|[^:=\s]{1,60})\s*(?::(?!//)|\uff1a| =)\s*(.*)", re.DOTALL)
NOTHING = phrases("(none|nothing|nil|empty|n / a|no one) (yet|so far|currently|at present)? .? | -")
OWN_TOPICS = phrases(
    """back story|backstory|background|history|bio|biography|personality|description|looks|age|sex
    |gender|pronouns|height|weight|race|species|sect|clan|faction|home|homeland|origin|occupation
    |title|titles|concept|motivation|motivations|family|quests|rumours|rumors|achievements|journal
    |log|changelog|credits|trivia|quote|to do|todo|story|summary|reputation|tactics|location"""
)
"""What people write of a character, and no game here has rules for."""
GENERAL = phrases(
    """character|characters|sheet|sheets|stat|stats|statistics|status|basic|basics|vital|vitals
    |overview|profile|general|info|information|details|resources|derived|combat|cultivation|page
    |front|cast|npc|npcs|pc|pcs|party|foes|enemies|allies|roster|quest|campaign|notes|talents
    |elements|abilities|update|updated|chapter|week|session|post|posts|thread|block|blocks|values
    |numbers|current|core|main|other|misc|spells|magic|players|antagonists|villains|bestiary|dice
    |protagonist|dramatis|personae|condition|identity|progress|wealth|currency|pools|attributes"""
)
"""Words of a title or a heading, and of no one's name."""

_FURNITURE = re.compile(
    r"last (edited|updated|modified)|edited( by|:)|this (message|post) was|msg #\d|re: |#\d+$"
    r"|(player|gm|npc), \d+ posts?|at \d\d?:\d\d|click to (expand|shrink)"
    r"|(like|reply|quote|report)$"
    r"|(joined|messages|reactions|threadmarks?)\b:?( *[\d,]+$| \w+ \d|$)|posted (by|on)\b"
    r"|(mon|tues?|wed|thur?s?|fri|sat|sun)\w*,? \d\d? \w+ \d{4}|\w{3,9} \d\d?, \d{4}( at .*)?$"
    r"|.{0,40}\b(today|yesterday|\d\d?/\d\d?/\d{2,4}),?( at)? \d\d?:\d\d ?([ap]m)?$|\(edited\)$",
    re.IGNORECASE,
)
_SECRET = re.compile(
    r"\b[gqd]m(['’]?s)?[ -]?(only|notes?|eyes|secrets?|info|:)|\bnotes? to (self|me|myself)"
    r"|[(\[] ?([gqd]m|secret(ly)?|hidden|private|spoiler|really|actually|unrevealed)\b"
    r"|(^|[.;] )(secrets?|private|spoilers?|twist) ?:|\bsecretly\b"
    r"|\b(players?|readers?|party|pcs?) (do not|does not|don['’]t|doesn['’]t|must not|mustn['’]t) "
    r"(yet )?know|\b(do not|don['’]t) (show|share|tell|post|reveal)|\bnot for (players|readers)",
    re.IGNORECASE,
)
_SHOWN_SPOILER = re.compile(r"spoiler(?::\s*|$)", re.IGNORECASE)
_DECORATION = re.compile(r"[^\w\"'“‘(\[{+\-−?¿<■□☐☒●○]+|[\[<] ?(?=[^\[\]<>]{4,}[\]>]$)")
_MOST_WORDS = 9


def prepared(line: Line) -> Line:
    """The line without its ornaments, and with the style that its punctuation gives it."""
    if line.style in (SPOILER, END):
        return line
    words, style = line.words, line.style
    if shown := _SHOWN_SPOILER.match(words.text):
        return replace(line, words=words[shown.end() :], style=SHOWN_SPOILER)
    if (ornament := _DECORATION.match(words.text)) and words.text[ornament.end() :]:
        words = words[ornament.end() :]
        closing = {"[": "]", "<": ">"}.get(mark := ornament[0].strip(), mark[::-1] + "】》」』")
        if (bare := words.text.rstrip(closing + " ")) != words.text:
            words, style = words[: len(bare)], style or mark
    if words.text.endswith((":", " ...")) and ": " not in words.text:
        words = words[: len(words.text.removesuffix(" ...").removesuffix(":"))]
        style = style or COLON
    elif not style and words.text.isupper() and not re.search(r"[\d:?]", words.text):
        style = "capitals"
    return replace(line, words=words, style=style)


def look(line: Line) -> tuple[int, str, str]:
    """What is the same on the lines that begin a list's entries."""
    bold = "bold" if line.words.marks[:1] and line.words.marks[0] & BOLD else ""
    style = line.style if line.style not in ("bold", COLON, "capitals") else ""
    return line.indent, re.sub(r"\d+", "1", line.lead), style or bold


def is_furniture(line: Line) -> bool:
    """Whether the forum wrote it, as it does "Last edited: ..."."""
    return bool(_FURNITURE.match(line.text))


def is_secret(line: Line) -> bool:
    """Whether some of it is marked as the GM's."""
    return bool(_SECRET.search(line.text) or line.words.runs(COVERED))


def small_words(text: str) -> int:
    """How many of its words a title would have given capitals."""
    words = re.findall(r"(?<![\w'’-])[^\W\d_]+", text)
    return sum(word[0].islower() and word not in GRAMMAR for word in words)


def is_name(text: str, small: int = 0) -> bool:
    """Whether it could be a name, with no more than so many `small_words`."""
    if not any(map(str.isalpha, text)) or len(text.split()) > _MOST_WORDS or text in NOTHING:
        return False
    return text[0] not in "+-−(" and "?" not in text[:-1] and small_words(text) <= small


def is_someones_name(text: str) -> bool:
    general = any(key in GENERAL for key in keys_of(text)) or fold(text) in OWN_TOPICS
    return is_name(text, 1) and not general and not text[0].islower() and text[-1] not in ".!"
