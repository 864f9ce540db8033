"""What a line of a page looks like, in any game: a name, a heading, the forum's own, a secret."""

import re
from dataclasses import replace

from dantian.names import fold
from dantian.reading.markup import BOLD, COVERED, END, SPOILER, Line, Plain
from dantian.reading.names import GRAMMAR
from dantian.reading.words import keys_of, phrases
from dantian.sheets.importing.draft import is_private

SHOWN_SPOILER = "shown spoiler"
"""The style of a spoiler's title as a browser shows it. Nothing marks where it ends."""
COLON = ":"
FOLDS = (SPOILER, SHOWN_SPOILER)
OTHER = (
    *("other", "others", "misc", "miscellaneous", "sundries", "mundane", "other items"),
    *("everything else", "the rest", "odds and ends", "junk", "key items", "keepsakes"),
)
"""Headings for the rest of an inventory."""

LABELLED = re.compile(
    r"([^:=.!?]{1,60}?[.?]?|[^:=\s]{1,60})\s*(?::(?!//)|\uff1a| =)\s*(.*)", re.DOTALL
)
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
    |protagonist|dramatis|personae|condition|identity|progress|wealth|currency|pools|attributes
    |record|records|file|dossier|unit|card|entry|template|application|submission|log|report"""
)
"""Words of a title or a heading, and of no one's name."""

NOT_HELD = phrases(
    """wanted|wish|wishlist|future|planned|next|lost|former|old|past|sold|available|shop|sale|enemy
    |unlearned|locked|possible|potential|rumoured|rumored|not|no|to|how|rules|explained|guide"""
)
"""In a heading, these say that its list is not of what someone has."""

_FURNITURE = re.compile(
    r"last (edited|updated|modified)|edited( by|:)|this (message|post) was|msg #\d|re: |#[\d,]+$"
    r"|(player|gm|npc), \d+ posts?|at \d\d?:\d\d|click to (expand|shrink)"
    r"|((like|reply|quote|report) ?)+$|view content$|threadmarks?\b"
    r"|(joined|messages|reactions)\b:?( *[\d,]+$| \w+ \d|$)|posted (by|on)\b"
    r"|(mon|tues?|wed|thur?s?|fri|sat|sun)\w*,? \d\d? \w+ \d{4}|\w{3,9} \d\d?, \d{4}( at .*)?$"
    r"|.{0,40}\b(today|yesterday|\d\d?/\d\d?/\d{2,4}),?( at)? \d\d?:\d\d ?([ap]m)?$|\(edited\)$",
    re.IGNORECASE,
)
_POST_NUMBER = re.compile(r"#[\d,]+")
_BOXES = re.compile(r"[■☒☑●◼⬛▣█□☐○◻⬜▢░]|\[[ xX]\]")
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
_NUMBERED = re.compile(r"(?:§ ?)?(?:\d\d?(?:\.\d\d?)+\.?|(?:\d\d?|[IVX]+|[A-H])[.)]) +(?=\w)")
_IN_NAMES = ("a", "an", "the", "of", "and", "in", "from", "his", "her", "one", "two", "three")
_MOST_WORDS = 9
_DATES = ("chapter", "session", "week", "turn", "part", "book", "arc", "page", "update", "post")


def prepared(line: Line) -> Line:
    """The line without its ornaments, and with the style that its punctuation gives it."""
    if line.style in (SPOILER, END) or _POST_NUMBER.fullmatch(line.text):
        return line
    words, style = line.words, line.style
    if shown := _SHOWN_SPOILER.match(words.text):
        return replace(line, words=words[shown.end() :], style=SHOWN_SPOILER)
    if (ornament := _DECORATION.match(words.text)) and words.text[ornament.end() :]:
        words = words[ornament.end() :]
        closing = {"[": "]", "<": ">"}.get(mark := ornament[0].strip(), mark[::-1] + "】》」』")
        if (bare := words.text.rstrip(closing + " ")) != words.text:
            words, style = words[: len(bare)], style or mark
    if (style or words.text.isupper()) and (numbered := _NUMBERED.match(words.text)):
        words = words[numbered.end() :]
    if words.text.endswith((":", " ...")) and ": " not in words.text:
        words = words[: len(words.text.removesuffix(" ...").removesuffix(":"))].strip()
        style = style or COLON
    elif not style and words.text.isupper() and not re.search(r"[\d:?\[]", words.text):
        style = "capitals"
    # "Jin: - 2" has a sign, and no dash.
    for sign in reversed([*re.finditer(r"[:=(] ?[-−–]( )(?=\d)", words.text)]):
        words = words[: sign.start(1)] + words[sign.end(1) :]
    return replace(line, words=words, style=style)


def look(line: Line) -> tuple[int, str, str]:
    """What is the same on the lines that begin a list's entries."""
    bold = "bold" if line.words.marks[:1] and line.words.marks[0] & BOLD else ""
    style = line.style if line.style not in ("bold", COLON, "capitals") else ""
    return line.indent, re.sub(r"\d+", "1", line.lead), style or bold


def is_furniture(line: Line) -> bool:
    """Whether the forum wrote it, as it does "Last edited: ..."."""
    return bool(_FURNITURE.match(line.text))


def heads_a_post(line: Line) -> bool:
    """Whether it is furniture of the kind that stands between a poster's name and their words."""
    return is_furniture(line) and not re.search(r"(?i)edited|updated|modified", line.text)


def is_set_off(line: Line) -> bool:
    return bool(line.style) or line.lead[:1].isdigit() or look(line)[2] == "bold"


def has_boxes(text: str) -> bool:
    return bool(_BOXES.search(text))


def has_figure(text: str) -> bool:
    return any(map(str.isdigit, text))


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
    if text[0].islower() and any(k in GRAMMAR and k not in _IN_NAMES for k in keys_of(text)):
        return False
    return text[0] not in "+-−(" and "?" not in text[:-1] and small_words(text) <= small


def is_someones_name(text: str) -> bool:
    if has_boxes(text):
        return False
    general = any(key in GENERAL for key in keys_of(text)) or fold(text) in OWN_TOPICS
    if text.islower():
        return is_name(text, 3) and not general and len(text.split()) < 4
    return is_name(text, 1) and not general and not text[0].islower() and text[-1] not in ".!"


def unwrapped(words: Plain) -> Plain:
    text = words.text
    start = len(text) - len(text.lstrip(" ,:|·-–—"))
    words = words[start:].strip()
    if re.fullmatch(r"[(\[]?[^()\[\]]*[)\]]", words.text):
        return words[int(words.text[0] in "([") : -1].strip()
    return words


def after_label(words: Plain) -> Plain:
    """What follows a short label and its colon, or nothing if there is none."""
    fact = LABELLED.fullmatch(words.text)
    short = fact and len(fact[1].split()) < 4 and not re.search(r"\d", fact[1])
    return words[fact.start(2) :] if fact and short else Plain()


def is_date_label(label: str) -> bool:
    """Whether a number after it says where in the story a page stands."""
    return any(key in _DATES for key in keys_of(label))


def without_aside(text: str) -> tuple[str, str]:
    found = re.fullmatch(r"(.+?) ?[(\[]([^()]*)[)\]]", text)
    return (found[1], found[2]) if found else (text, "")


def is_private_heading(text: str) -> bool:
    """Whether it marks what follows as the GM's, and is no name such as "Hidden Blade"."""
    keys = keys_of(text)
    named = any(key in ("gm", "qm", "dm") for key in keys) or fold(text) == "note to self"
    return named or (
        is_private(text) and (len(keys) == 1 or keys[-1].endswith("s")) and not text.endswith("ss")
    )
