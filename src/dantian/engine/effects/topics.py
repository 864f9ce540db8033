"""Reading the names in an effect: its rolls, and the scenes, foes and stocks of its condition."""

from __future__ import annotations

from typing import Final

from dantian.engine.effects.conditions import AGAINST, ARTICLES, PLACES, Against
from dantian.engine.effects.lexicon import Part, lexicon
from dantian.engine.effects.vocabulary import Vocabulary, period_names
from dantian.names import fold, same, tidy
from dantian.reading.condition import Condition
from dantian.reading.conditions import OWN, Stock, Topics
from dantian.reading.names import GRAMMAR, read_list, read_quoted
from dantian.reading.scenes import USUAL_SCENES, InScene, scene_word
from dantian.reading.spans import FILLER
from dantian.reading.words import Words, phrases

_MOST_WORDS: Final = 2
_BEING = phrases("= | its | 's | 're | is | are | it | there | standing | out")
_HOLDS = phrases("falls | is falling | lasts | is (active|present|in effect)|weather|conditions")
_TIMES = phrases("now|today|tonight|good|life|ever|days|weeks|months|years|hours|minutes")
_BEFORE_A_SCENE = ("when", "while", "if", "unless", "and", "or")
_NOT = phrases("not|isn't|aren't")
_FACING = phrases(
    """(dealing|deals|deal|interacting|interacts|interact|speaking|speaks|talking|talks|negotiating)
    (with|to) | facing|faces|face|targeting|opposing|opposed by|confronting|up against"""
)
_THE_FOE = phrases(
    "the? (target|opponent|foe|enemy|other (party|guy|person|side)|subject|adversary)"
)
_FOE_WORDS = phrases(
    """foe|foes|enemy|enemies|opponent|opponents|target|targets|creatures|beings|characters
    |(type|tagged) (foes|enemies|opponents)?"""
)
_TAGGED = phrases(
    "(anyone|anything|foes|enemies|opponents|targets) (tagged as?|(who|that) (is|are))"
)
_SIGN = phrases("is? (at least|at most|above|below|over|under|exactly|<|>|<=|>=) (#|half)")


class EffectTopics(Topics):
    in_time = False

    def __init__(self, vocabulary: Vocabulary, *, terse: bool) -> None:
        """In a `terse` effect, one that begins with its number, a new name needs no capital."""
        self._vocabulary, self._names, self._terse = vocabulary, vocabulary.names, terse
        self._lexicon = lexicon(vocabulary.kind)

    def whose(self, words: Words) -> str | None:
        named = words.take(OWN, "bearer") or words.take(self._vocabulary.self_names, "bearer")
        return "" if named else None

    def stock(self, words: Words) -> Stock | None:
        if known := words.take(self._vocabulary.stock_names, "stock"):
            return known
        name = self._vocabulary.any_stock and self._terse and self.new_name(words, "stock")
        return Stock(fold(name)) if name and words.length(_SIGN) else None

    def test(self, words: Words) -> Condition | None:
        start = words.at
        while self.whose(words) is not None or words.take(_BEING, FILLER):
            pass
        about_foe = words.take(_THE_FOE, "foe") and words.take(_BEING, FILLER)
        denied = words.at > start and words.take(_NOT, "negation")
        found: Condition | None
        if about_foe or words.take(AGAINST, "foe") or words.take(_FACING, "foe"):
            found = self.foes(words)
        else:
            found = self._scene(words)
        return found.negated() if found and denied else found

    def foes(self, words: Words, *, new: bool = True) -> Against | None:
        def tag(words: Words) -> str | None:
            words.take(_TAGGED, FILLER) or words.skip(ARTICLES)
            name = read_quoted(words, "foe")
            people = self._names.people_names
            if not name and words.length(people) > words.length(self._names.tag_names):
                return words.take(people, "foe")
            if not name and (length := self._longest_known(words)):
                name = words.use(length, "foe")
            if not name and new and not words.length(self._names.roll_names):
                name = self.new_name(words, "foe")
            words.skip(_FOE_WORDS)
            return name and (same(name, self._names.people) or fold(name))

        return Against(tuple(tags)) if (tags := read_list(words, tag)) else None

    def _longest_known(self, words: Words) -> int:
        return max(words.length(self._names.tag_names), words.length(self._names.people_names))

    def _scene(self, words: Words) -> InScene | None:
        before = words.fields[: words.at]
        opened = "condition" in before or "scene" in before[-2:]
        after_opener = opened and words.tokens[words.at - 1].key in _BEFORE_A_SCENE
        place = words.take(PLACES, "scene") or ""
        words.skip(ARTICLES)
        start = words.at
        if (place or after_opener) and (quoted := read_quoted(words, "scene")):
            return InScene(scene_word(quoted), place)
        known = max(self._names.scene_names, USUAL_SCENES, key=words.length)
        if words.length(known) >= max(words.length(self._names.roll_names), 1):
            word = words.take(known, "scene") or ""
            words.skip(_HOLDS)
            if word not in self._vocabulary.kind.doings:
                return InScene(word, place if word in self._names.scenes else "")
            # "Combat rolls" and "on Cycling" name a roll.
            is_condition = place or (start and words.fields[start - 1] not in ("", FILLER))
            usual = "when" if word.endswith("ing") else "in"
            return InScene(word, place or usual) if is_condition else None
        if not (place or (self._terse and after_opener)) or self._is_skill(words):
            return None
        name = self.new_name(words, "scene", _MOST_WORDS if place else 1)
        if not name or self._part(words) is Part.ANY_ROLL:
            return None
        # "In heavy rain" may or may not be meant for any rain.
        if any(word in USUAL_SCENES or word in self._names.scene_names for word in name.split()):
            return None
        return InScene(scene_word(name), place or "when")

    def _is_skill(self, words: Words) -> bool:
        """An aspect such as water can be a scene too, but a skill or a technique cannot."""
        start = words.at
        name = words.take(self._names.roll_names, "roll")
        words.back(start)
        return bool(name and not name.islower())

    def _part(self, words: Words, ahead: int = 0) -> Part | None:
        found = words.peek(self._lexicon, ahead)
        return found[0] if found else None

    def new_name(self, words: Words, field: str, most: int = _MOST_WORDS) -> str | None:
        """A name that the campaign does not have: a word or two that mean nothing else."""
        count = 0
        while self._is_new(words, count):
            count += 1
        return tidy(words.use(count, field)) if 0 < count <= most else None

    def _is_new(self, words: Words, ahead: int) -> bool:
        key = words.key(ahead)
        if not key.isalpha() or key in GRAMMAR or key in _FOE_WORDS:
            return False
        return not self._part(words, ahead) and key not in period_names(self._vocabulary.kind)

    def roll(self, words: Words) -> str | None:
        """The name of a roll. A new one is capitalised, or is one word of a terse effect."""
        if quoted := read_quoted(words, "roll"):
            return quoted
        start, known = words.at, self._names.roll_names
        capitals = self._capitals(words)
        if words.length(known) >= max(capitals, words.length(self._lexicon), 1):
            return words.take(known, "roll")
        if words.length(self._vocabulary.self_names) or self._longest_known(words):
            return None
        if capitals and start and not words.length(self._lexicon) >= capitals:
            name = tidy(words.use(capitals, "roll"))
            return None if all(word in known for word in name.split()) else name
        # A new name in small letters is one only where a rule would print it.
        after = words.tokens[start - 1].key if start else ""
        in_place = after in ("on", "to", "for") or set(words.fields[:start]) <= {"amount", "effect"}
        listed = after in (",", "and", "or") and words.fields[start - 2] == "roll"
        if (
            not self._terse
            or not (in_place or (listed and not words.key(1)))
            or words.length(_TIMES)
        ):
            return None
        return self.new_name(words, "roll", 1)

    def _capitals(self, words: Words) -> int:
        """The length of a name such as "Way of the Fist" or "Craft (Glass)"."""

        def capital(ahead: int) -> bool:
            at = words.at + ahead
            return self._is_new(words, ahead) and words.source(at, at + 1).istitle()

        count = 0
        while True:
            gap = 0
            while count and words.key(count + gap) in ("of", "the"):
                gap += 1
            if not capital(count + gap):
                break
            count += gap + 1
        if count and words.key(count) == "(" and capital(count + 1):
            closed = next((n for n in (2, 3) if words.key(count + n) == ")"), None)
            count += closed + 1 if closed and capital(count + closed - 1) else 0
        return count
