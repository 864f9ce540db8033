"""Reading a GM's own words for an effect, one sentence at a time.

A sentence is a rule, if every word of it is read; or story, if nothing in it looks like a rule; or
else it makes no rule, and says which of its words are the cause.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache

from dantian.engine.effects.assembly import Doubt, Draft, assembled
from dantian.engine.effects.conditions import Against
from dantian.engine.effects.lexicon import Part
from dantian.engine.effects.pieces import Finder, Piece
from dantian.engine.effects.rule import Rule
from dantian.engine.effects.spelling import fields_spelled
from dantian.engine.effects.story import STORY, looks_like_a_rule, may_qualify, set_story_aside
from dantian.engine.effects.units import IGNORE
from dantian.engine.effects.vocabulary import Vocabulary
from dantian.reading.condition import Condition, clauses
from dantian.reading.scenes import USUAL_SCENES, InScene
from dantian.reading.spans import FILLER, Reading
from dantian.reading.words import Words, keys_of

_END = re.compile(
    r'"[^"\n]*"|\b(?:vs|excl|incl|approx|i\.e|e\.g)\.|(?P<end>[.!?…]+(?=["\s]|$)|[;\n])',
    re.IGNORECASE,
)
_PLAIN_FILLER = ("a", "an", "the", "is", "it", "rolls", "of")


@dataclass(frozen=True)
class Sentence:
    reading: Reading[tuple[Rule, ...]]
    """Its rules. A sentence of story has none, and nothing unread."""
    terse: bool = False
    """It is written as a rule is printed, give or take a spelling, and is no one's prose."""
    nearest: tuple[Rule, ...] = ()
    """If it makes no rule: what it would make without the words that were not read."""
    drafts: Sequence[Draft] = field(default=(), compare=False)

    def with_rules(self, change: Callable[[Rule], Rule]) -> Sentence:
        rules = self.reading.value and tuple(map(change, self.reading.value))
        nearest = tuple(map(change, self.nearest))
        return replace(self, reading=replace(self.reading, value=rules), nearest=nearest)

    def withdrawn(self) -> Sentence:
        """With its rules only offered."""
        if not (rules := self.reading.value):
            return self
        return replace(self, reading=replace(self.reading, value=None), nearest=rules)


@lru_cache(maxsize=512)
def read_sentences(text: str, vocabulary: Vocabulary) -> Sequence[Sentence]:
    """An import asks for the same text as it checks it, saves it and tells of it."""
    read: list[Sentence] = []
    stretches = list(_stretches(text))
    printed = [_as_printed(Words(text, *stretch), vocabulary) for stretch in stretches]
    if all(printed):
        return [*filter(None, printed)]
    for start, end in stretches:
        sentence, amends = _sentence(text, start, end, vocabulary, read[-1].drafts if read else ())
        if amends:
            read[-1] = replace(read[-1], reading=replace(read[-1].reading, value=()))
        read.append(sentence)
    rules = [rule for sentence in read for rule in sentence.reading.value or ()]
    if any(rule.on for each in read for rule in each.nearest) and any(map(_on_anything, rules)):
        # "Make that +3" may be about a roll in a sentence that was not read.
        return [each.withdrawn() for each in read]
    for at, sentence in enumerate(read if rules else ()):
        words = Words(text, *stretches[at])
        if not sentence.drafts and not sentence.nearest and may_qualify(words, rules, vocabulary):
            # No rule stands beside an exception that was not read.
            read[at] = sentence if sentence.reading.unread else Sentence(words.reading(None))
            return [each.withdrawn() for each in read]
    return read


def _as_printed(words: Words, vocabulary: Vocabulary) -> Sentence | None:
    """A rule exactly as it is printed, in which every name is known, needs no other reading."""
    text, kind, names = words.use(len(words.tokens), "rule"), vocabulary.kind, vocabulary.names
    fields = fields_spelled(kind, text)
    if not fields or str(rule := kind(**fields)) != text:
        return None
    if rule.condition and rule.when not in (clauses(rule.condition), _usually(rule.condition)):
        return None
    scenes = (*names.scenes, *kind.doings)
    tests = rule.condition.tests() if rule.condition else ()
    tags = [tag for test in tests if isinstance(test, Against) for tag in test.tags]
    known = (
        all(map(names.has_roll, (*rule.on, *rule.except_on)))
        and all(word in scenes or word in USUAL_SCENES for word in (*rule.scenes, *rule.ignores))
        and all(test.stock in vocabulary.stocks for test in rule.comparisons)
        and all(tag in names.tags for tag in (*tags, *filter(None, rule.against.split(", "))))
    )
    return Sentence(words.reading((rule,)), terse=True) if known else None


def _usually(condition: Condition) -> str:
    """As it is printed with each scene's usual preposition."""
    return clauses(condition.mapped(lambda t: InScene(t.word) if isinstance(t, InScene) else t))


def _on_anything(rule: Rule) -> bool:
    return bool(rule.kind and rule.kind.rolls and not rule.on)


def _stretches(text: str) -> Iterator[tuple[int, int]]:
    ends = [found.span() for found in _END.finditer(text) if found["end"]]
    start = 0
    for end, following in (*ends, (len(text), 0)):
        if text[start:end].strip():
            yield start, end
        start = following


def _sentence(
    text: str, start: int, end: int, vocabulary: Vocabulary, before: Sequence[Draft]
) -> tuple[Sentence, bool]:
    """A sentence, and whether its rules replace those of the one before."""
    words, kind = Words(text, start, end), vocabulary.kind
    terse = _begins_as_printed(words, kind)
    set_story_aside(words, vocabulary)
    pieces = Finder(words, vocabulary, terse=terse).find()
    has_amount = any(piece.part in (Part.AMOUNT, Part.WORTH, Part.DOUBLE) for piece in pieces)
    drafts, amends = list[Draft](), False
    if has_amount or (before and pieces and all(words.fields) and _refers_back(pieces, words)):
        try:
            drafts, amends = assembled(pieces, words, kind, before)
        except Doubt as doubt:
            words.doubt(doubt.piece.start, doubt.piece.end)
            rest = [piece for piece in pieces if piece is not doubt.piece]
            with suppress(Doubt):
                drafts = assembled(rest, words, kind, before)[0] if rest else []
    rules = tuple(rule for draft in drafts for rule in draft.rules(kind))
    if rules and all(words.fields):
        return Sentence(words.reading(rules), terse and not _is_prose(words), drafts=drafts), amends
    whole = Words(text, start, end)
    if not looks_like_a_rule(whole, pieces, vocabulary):
        whole.use(len(whole.tokens), STORY)
        return Sentence(whole.reading(())), False
    known = (*vocabulary.names.rolls, *vocabulary.names.tags, *vocabulary.stocks)
    return Sentence(
        (whole if all(words.fields) else words).reading(None, known), terse, rules
    ), False


def _is_prose(words: Words) -> bool:
    spare = (t.key for t, f in zip(words.tokens, words.fields, strict=True) if f in (FILLER, STORY))
    return any(key.isalpha() and key not in (*_PLAIN_FILLER, "and", "or", "all") for key in spare)


def _begins_as_printed(words: Words, kind: type[Rule]) -> bool:
    def start(keys: Sequence[str]) -> list[str]:
        return [re.sub(r"\d.*", "0", key) for key in keys[:2]]

    spellings = (spelling for unit in (*kind.units, IGNORE) for spelling in unit.spellings)
    starts = [start(keys_of(spelling.replace("N", "0"))) for spelling in spellings]
    return words.key()[0] in "+-" or start([token.key for token in words.tokens]) in starts


def _refers_back(pieces: Sequence[Piece], words: Words) -> bool:
    """Whether a sentence with no amount is about the rule before, as "Only at night" is."""
    said = {token.key for token in words.tokens}
    limits = any(piece.part in (Part.EXCEPT, Part.USES, Part.LASTS) for piece in pieces)
    return limits or bool(said & {"only", "applies", "apply", "unless", "except", "active"})
