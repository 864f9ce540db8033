"""An effect: a rule, the GM's own words for it, or both.

It is saved as one text. "+2 dice on Stealth" is a rule alone; "Quiet feet. => +2 dice on Stealth"
has words for readers too; and any other text is words alone, which are quoted when invoked.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, Final, Self, cast

from dantian.engine.effects.rule import Rule
from dantian.engine.effects.spelling import fields_spelled, without_limits
from dantian.engine.effects.units import WORDS, Periods
from dantian.engine.effects.vocabulary import Names, Vocabulary, read_periods
from dantian.engine.schema.marks import Notation
from dantian.errors import Invalid
from dantian.names import tidy

if TYPE_CHECKING:
    from dantian.engine.effects.sentences import Sentence

ARROW: Final = " => "
NO_RULE: Final = "no rule"


@dataclass(frozen=True)
class Effect(Rule, Notation):
    """A game subclasses this with its own units and periods."""

    example: ClassVar[str] = '"+2 on Stealth at night"'

    words: str = ""
    """What readers see. Rules that were read from one text each have all of it."""
    story: bool = False
    """The words were put in double quotes, so no rule is looked for in them."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """The effect that is saved as this text. Anything else is words until it is `read`."""
        if not text.strip():
            raise Invalid(f"Write an effect like {cls.example}, or in words.")
        effect: Self = _parsed(cls, tidy(text))
        return effect

    @classmethod
    def spelled(cls, text: str) -> Self | None:
        """The rule that is printed exactly so, if there is one."""
        fields = fields_spelled(cls, text)
        return rule if fields and str(rule := cls(**fields)) == text else None

    @classmethod
    def sentences(cls, text: str, vocabulary: Vocabulary) -> list[Sentence]:
        """Read someone's own words."""
        from dantian.engine.effects.sentences import read_sentences

        return list(read_sentences(text, vocabulary))

    @classmethod
    def read(cls, text: str) -> list[Self]:
        """The rules that a text makes with no campaign to consult. None, unless it is all read."""
        sentences = cls.sentences(tidy(text), Vocabulary(Names(cls)))
        if any(sentence.reading.value is None for sentence in sentences):
            return []
        rules = [rule for sentence in sentences for rule in sentence.reading.value or ()]
        for rule in rules:
            rule.check()
        return cast(list[Self], rules)

    @classmethod
    def in_words(cls, text: str) -> Self:
        return cls(WORDS, words=text, story=True)

    @classmethod
    def span(cls, text: str) -> Periods:
        """Read "2 weeks" or "this fight"."""
        return read_periods(cls, text)

    @property
    def worth(self) -> str:
        return super().worth or self.words

    def __str__(self) -> str:
        """The rule, or the words if there is none."""
        if self.story and not self.limits:
            return f'"{self.words}"'
        return super().__str__()

    @property
    def spelling(self) -> str:
        if self.kind:
            return f"{self.words}{ARROW}{self}" if self.words else str(self)
        return (
            str(self) if _parsed(type(self), str(self)).unit == WORDS else f"{self}{ARROW}{NO_RULE}"
        )

    def changed(self, **fields: Any) -> Self:
        """With another rule, and so without the words that described this one."""
        new = replace(self, **fields)
        return new if new == self else replace(new, words="")


@lru_cache(maxsize=4096)
def _parsed(kind: type[Effect], text: str) -> Any:
    words, arrow, rule = text.rpartition(ARROW)
    if arrow and rule == NO_RULE:
        return kind(WORDS, words=words)
    if arrow and (effect := kind.spelled(rule)):
        return replace(effect, words=words)
    if len(text) > 2 and text[0] == text[-1] == '"' and '"' not in text[1:-1]:
        return kind.in_words(text[1:-1])
    if effect := kind.spelled(text):
        return effect
    words, limits = without_limits(kind, text)
    return kind(WORDS, words=words, uses=limits.get("uses"), lasts=limits.get("lasts"))


def effects_text(effects: Iterable[Effect]) -> str:
    """Effects as readers see them: in the GM's words, where there are any."""
    told = (
        each.words if each.words and (each.kind or each.story) else str(each) for each in effects
    )
    return "; ".join(dict.fromkeys(told))
