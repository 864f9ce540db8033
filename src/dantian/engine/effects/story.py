"""Telling a GM's story from words that are meant for a rule."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Final

from dantian.engine.effects.lexicon import RULELIKE, Part, lexicon
from dantian.engine.effects.pieces import Piece
from dantian.engine.effects.rule import Rule
from dantian.engine.effects.vocabulary import Vocabulary
from dantian.reading.scenes import USUAL_SCENES
from dantian.reading.words import Phrases, Words, phrases

STORY: Final = "story"
"""The field of words that are for readers alone."""

_FRAGMENT: Final = 6
_PARTING = re.compile(
    r"[,:()—]| [-–] "
    r"|(?<= )(?=(?:so(?! long| far)|because|bc|cuz|since|thanks to|owing to|due to) )",
    re.IGNORECASE,
)
_JOINING = phrases("and|so|but|yet|which|for")
_LIMITING = phrases(
    """when|whenever|while|if|unless|except|only|until|against|vs|during|per|once|provided|instead
    |(as|so) long as|up to|till|or|max|maximum|stacks|stack|spend|spends|pay|pays|may|should"""
)
_CONDITIONAL = phrases("only|unless|except|when|whenever|while|if|as long as")
_SUBJECT = phrases("the|a|she|he|they|you|her|his|their|your")
_PLACING = phrases("at|in|on|near|with|for|to|after|before|without|not|no|but|each|every")
_QUALIFYING = phrases(
    """apply|applies|applied|(this|the|that) (bonus|penalty|effect|benefit)|the following
    |only (works|counts|if|when|while)|(works|counts|active|but) only|no longer (active|works)
    |(does not|doesn't|stops) (work|working|count|help)|inactive|suspended|suppressed|revoked
    |(currently|now) (sealed|dormant|disabled)|not yet (unlocked|active|learned)|locked until"""
)
_QUALIFYING_START = phrases(
    """only|except|unless|requires|useless|but? not (in|at|on|when|while|if|against|during|for)
    |no effect|edit|errata|update|retconned"""
)


def _has(words: Words, *wanted: Phrases[Any]) -> bool:
    return any(next(words.search(each), None) for each in wanted)


def looks_like_a_rule(words: Words, pieces: Sequence[Piece], vocabulary: Vocabulary) -> bool:
    parts = {piece.part for piece in pieces}
    if _has(words, RULELIKE) or any(re.match(r"[+-]\d", token.key) for token in words.tokens):
        return True
    if Part.WORTH in parts or {Part.NOUN, Part.WAY} <= parts:
        return True
    # Mere words can end in their uses, and those do count.
    if Part.USES in parts and pieces[-1].part is not Part.USES:
        return True
    figure = Part.AMOUNT in parts or any(token.key.isdigit() for token in words.tokens)
    named = Part.NOUN in parts or _has(words, vocabulary.stock_names, vocabulary.names.roll_names)
    return figure and named


def may_qualify(words: Words, rules: Sequence[Rule], vocabulary: Vocabulary) -> bool:
    """Whether a sentence that was not read may be meant to limit the rules beside it."""
    if _has(words, _QUALIFYING) or words.length(_QUALIFYING_START):
        return True
    # "Fog. -2 dice." may be one thought. A word that the rules have too is only story.
    said, names = " ".join(map(str, rules)).lower(), vocabulary.names
    kinds: list[Phrases[Any]] = []
    fragment = len(words.tokens) <= _FRAGMENT and not words.length(_SUBJECT)
    if fragment or _has(words, _CONDITIONAL):
        kinds += (USUAL_SCENES, names.scene_names, names.tag_names, vocabulary.stock_names)
    if any(not rule.on and rule.kind and rule.kind.rolls for rule in rules):
        kinds.append(names.roll_names)
    places = (place for kind in kinds for place in words.search(kind))
    named = (token.key for start, end in places for token in words.tokens[start:end])
    return any(key[:3] not in said for key in named)


def set_story_aside(words: Words, vocabulary: Vocabulary) -> None:
    """A phrase beside a rule is story, if nothing in it could limit the rule."""
    start, text = words.tokens[0].start, words.source(0, len(words.tokens))
    cuts = [0, *(found.end() for found in _PARTING.finditer(text)), len(text)]
    for first, last in pairwise(cuts) if cuts[2:] else ():
        aside = Words(words.text, start + first, start + last)
        aside.take(_JOINING, STORY)
        quotes = '"' in text[first:last]
        if quotes or aside.length(_PLACING) or not _is_story(aside, vocabulary):
            continue
        if aside.tokens[0] in words.tokens:
            words.at = words.tokens.index(aside.tokens[0])
            words.use(len(aside.tokens), STORY)
    words.at = 0


def _is_story(words: Words, vocabulary: Vocabulary) -> bool:
    names, keys = vocabulary.names, [token.key for token in words.tokens[words.at :]]
    known = (USUAL_SCENES, names.scene_names, names.tag_names, names.roll_names)
    if sum(map(str.isalpha, keys)) < 3 or any(key[-1].isdigit() for key in keys):
        return False
    parts = (words.peek(lexicon(vocabulary.kind), ahead) for ahead in range(len(keys)))
    known_parts = [found[0] if found else None for found in parts]
    telling = {Part.NOUN, Part.EXCEPT, Part.STEP, Part.DOUBLE, Part.ANY_ROLL}
    if None not in known_parts or not telling.isdisjoint(known_parts):
        return False
    return not _has(words, _LIMITING, _QUALIFYING, RULELIKE, vocabulary.stock_names, *known)
