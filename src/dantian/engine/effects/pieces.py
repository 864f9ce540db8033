"""Finding the pieces of a rule in one sentence, in whatever order they come."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import Any, Final, NamedTuple
from unicodedata import category

from dantian.engine.effects.conditions import ARTICLES
from dantian.engine.effects.lexicon import Noun, Part, Saying, lexicon, sayings
from dantian.engine.effects.topics import EffectTopics
from dantian.engine.effects.units import IGNORE, ROLL, Periods, Unit
from dantian.engine.effects.vocabulary import Vocabulary, period_names, read_duration
from dantian.reading.condition import Condition
from dantian.reading.conditions import OWN, read_condition, read_tests
from dantian.reading.names import read_list, read_quoted
from dantian.reading.numbers import Number, read_count, read_number
from dantian.reading.scenes import USUAL_SCENES
from dantian.reading.spans import FILLER
from dantian.reading.words import Phrases, Words, phrases

_OFTEN: Final = Phrases({"once": 1, "twice": 2, "thrice": 3})
_TIMES: Final = phrases("time|times|use|uses|x")
_PER: Final = phrases("per|a|an|each|every|/|in (a|each)")
_FOR: Final = phrases("for | (lasts|lasting) for? | for the next | until the end of")
_NEXT: Final = phrases("(on|for|to)? (the|her|his|their|your|my|our)? very? next")
_ROLLS: Final = phrases("skill? (roll|rolls|check|checks)")
_BRACKETS: Final = Phrases(names={"(": True, ")": True, "[": True, "]": True, "|": True})
_ONE: Final = phrases("a|an|another")


class Piece(NamedTuple):
    part: Part
    value: Any
    start: int
    end: int


class Worth(NamedTuple):
    unit: Unit
    amount: Fraction | int = 0
    ignores: tuple[str, ...] = ()


class Finder:
    """Accounts for the words of a sentence. Those that it does not know are left unread."""

    def __init__(self, words: Words, vocabulary: Vocabulary, *, terse: bool) -> None:
        self.words, self.pieces = words, list[Piece]()
        self._vocabulary, self._kind = vocabulary, vocabulary.kind
        self._topics = EffectTopics(vocabulary, terse=terse)
        self._lexicon = lexicon(self._kind)
        self._allowed: list[Phrases[bool]] = []

    def find(self) -> list[Piece]:
        words = self.words
        for saying in sayings(self._kind):
            self._idiom(saying)
        words.at = 0
        while not words.done:
            if not (words.key() and self._next()):
                words.at += 1
        return sorted(self.pieces, key=lambda piece: piece.start)

    def _idiom(self, saying: Saying) -> None:
        words, places = self.words, list[tuple[int, int]]()
        for need in saying.needs:
            found = (place for place in words.search(need) if not _overlaps(place, places))
            if (place := next(found, None)) is None:
                return
            places.append(place)
        unit, (start, end) = saying.unit, places[0]
        keys = [words.tokens[at].key for first, last in places for at in range(first, last)]
        figures = [Fraction(key) for key in keys if re.fullmatch(r"[+-]?\d*[./]?[1-9]?\d+", key)]
        amount = saying.idiom.amount(figures) if saying.idiom.amount else 0
        if amount is None:
            return
        for first, last in places:
            words.at = first
            words.use(last - first, "effect")
        self._allowed.append(saying.allows)
        if unit is IGNORE:
            causes = tuple(read_list(words, self._cause))
            self.pieces.append(Piece(Part.WORTH, Worth(unit, 0, causes), start, words.at))
        elif unit.takes_amount and not saying.idiom.amount:
            self.pieces.append(Piece(Part.NOUN, Noun(unit), start, end))
        else:
            worth = Worth(unit, amount if unit.takes_amount else 0)
            self.pieces.append(Piece(Part.WORTH, worth, start, end))

    def _cause(self, words: Words) -> str | None:
        """A scene, an injury or anything else that gives a penalty."""
        words.skip(ARTICLES) or words.skip(OWN)
        known = max(self._vocabulary.names.scene_names, USUAL_SCENES, key=words.length)
        name = read_quoted(words, "cause") or words.take(known, "cause")
        return name or self._topics.new_name(words, "cause")

    def _next(self) -> bool:
        words, start = self.words, self.words.at
        part, value = self._phrase() or (None, None)
        if part and part is not Part.FILLER:
            self.pieces.append(Piece(part, value, start, words.at))
        return part is not None

    def _phrase(self) -> tuple[Part, Any] | None:
        words = self.words
        if uses := words.attempt(self._uses):
            return Part.USES, uses
        if lasts := words.attempt(self._lasts):
            return Part.LASTS, lasts
        if not self._starts_roll() and (condition := words.attempt(self._condition)):
            return Part.CONDITION, condition
        if self._after_a_roll() and (foes := words.attempt(self._known_foes)):
            return Part.CONDITION, foes
        if category(words.key()[0]) in ("So", "Mn") and not words.key().isascii():
            return Part.FILLER, words.use(1, FILLER)
        if words.take(_BRACKETS, FILLER):
            return Part.JOINT, ","
        allowed = max(self._allowed, key=words.length, default=None)
        if allowed and words.length(allowed) >= max(self._known_length(), 1):
            return Part.FILLER, words.take(allowed, FILLER)
        if self._one() or (words.length(self._lexicon) < 2 and self._number_next()):
            number = read_number(words, "amount") or words.take(_ONE, "amount")
            return Part.AMOUNT, number if isinstance(number, Number) else Number(Fraction(1))
        if rolls := read_list(words, self._topics.roll):
            return Part.ROLL, tuple(rolls)
        if words.length(self._vocabulary.self_names) > words.length(self._lexicon):
            return Part.SELF, words.take(self._vocabulary.self_names, "bearer")
        if found := words.peek(self._lexicon):
            words.take(self._lexicon, _FIELDS.get(found[0], FILLER))
        return found

    def _known_length(self) -> int:
        length = self.words.length
        return max(length(self._lexicon), length(self._vocabulary.names.roll_names))

    def _number_next(self) -> bool:
        words, start = self.words, self.words.at
        named = words.length(self._vocabulary.names.roll_names)
        found = not named and read_number(words) is not None
        words.back(start)
        return found

    def _one(self) -> bool:
        """Whether "an" comes next, as the amount of "an extra die"."""
        words, ahead = self.words, 1
        if not words.length(_ONE):
            return False
        if words.key(1) == "point":
            return True
        while (found := words.peek(self._lexicon, ahead)) and found[0] is Part.WAY:
            ahead += words.length(self._lexicon, ahead)
        return bool(found and found[0] is Part.NOUN and found[1].single)

    def _starts_roll(self) -> bool:
        """A roll's name can begin like a condition, as "At Ease" and "Night Step" do."""
        return self.words.length(self._vocabulary.names.roll_names) > 1

    def _after_a_roll(self) -> bool:
        named = [piece for piece in self.pieces if piece.end <= self.words.at]
        parts = [piece.part for piece in named if piece.part is not Part.PREPOSITION]
        doing = named and named[-1].part is Part.CONDITION and named[-1].end == self.words.at
        return bool(doing or parts[-1:] in ([Part.ROLL], [Part.ANY_ROLL]))

    def _known_foes(self, words: Words) -> Condition | None:
        """The foes in "Persuade a spirit", or a stranger as in "when fighting Lan Meiying"."""
        if words.length(self._vocabulary.self_names):
            return None
        doing = words.fields[words.at - 1] == "scene"
        return self._topics.foes(
            words, new=doing and words.source(words.at, words.at + 1).istitle()
        )

    def _condition(self, words: Words) -> Condition | None:
        if words.at == 0 and (tests := words.attempt(self._heading)):
            return tests
        return read_condition(words, self._topics)

    def _heading(self, words: Words) -> Condition | None:
        """A condition before a colon, as in "Anam 15+: +2 dice"."""
        tests = read_tests(words, self._topics)
        return tests if words.key() == ":" else None

    def _uses(self, words: Words) -> Periods | None:
        if (times := words.take(_OFTEN, "uses")) is None:
            times = read_count(words, "uses")
            if not words.take(_TIMES, "uses") and words.key() != "/":
                return None
        if times is None or not words.take(_PER, "uses"):
            return None
        period = words.take(period_names(self._kind), "uses")
        return Periods(times, period) if period else None

    def _lasts(self, words: Words) -> Periods | None:
        start = words.at
        if words.take(_NEXT, "duration"):
            times = read_count(words, "duration")
            if words.take(_ROLLS, "duration") or words.length(self._vocabulary.names.roll_names):
                return Periods(1 if times is None else times, ROLL)
            words.back(start)
        if words.take(_FOR, "duration") or words.key() == "this":
            return read_duration(self._kind, words)
        return None


_FIELDS: Final = {
    Part.NOUN: "effect",
    Part.WAY: "direction",
    Part.EXCEPT: "exception",
    Part.STEP: "direction",
    Part.DOUBLE: "amount",
    Part.OTHER: "exception",
    Part.JOINT: "joint",
    Part.PREPOSITION: "joint",
    Part.WHEN: "joint",
}


def _overlaps(place: tuple[int, int], others: list[tuple[int, int]]) -> bool:
    return any(place[0] < end and start < place[1] for start, end in others)
