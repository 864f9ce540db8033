"""The words of a scene, such as night or fog, and the condition that waits for one."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import ClassVar, Final

from dantian.names import fold
from dantian.reading.condition import Condition
from dantian.reading.names import is_plain_name
from dantian.reading.words import Phrases, keys_of

_USUAL: Final = {
    "night": "night time? | nighttime | nights | after dark | after nightfall",
    "day": "day time? | daytime | daylight | daylight hours",
    "darkness": "darkness | dark",
    "rain": "rain | rains | raining | rainy (weather|conditions|days)? | rainfall",
    "fog": "fog | foggy (weather|conditions|days)?",
    "mist": "mist | misty",
    "snow": "snow | snows | snowing | snowy",
    "storm": "storm | storms | stormy",
    **{
        word: f"{word} | {word}s"
        for word in (
            *("dawn", "dusk", "noon", "midnight", "twilight", "moonlight", "sunlight", "full moon"),
            *("spring", "summer", "autumn", "winter", "forest", "mountain", "swamp", "desert"),
            *("cave", "river", "underground", "underwater", "indoors", "outdoors"),
        )
    },
}
USUAL_SCENES: Final = Phrases({pattern: word for word, pattern in _USUAL.items()})
"""Times, weather and places that are taken for a scene before any campaign has used them."""

_BEFORE: Final = (
    "when",
    "while",
    "at",
    "in",
    "near",
    "during",
    "if",
    "the",
    "a",
    "it",
    "is",
    "it's",
)
_PREPOSITIONS: Final = {
    **dict.fromkeys(("night", "dawn", "dusk", "noon", "midnight", "twilight", "full moon"), "at"),
    **dict.fromkeys(("underground", "underwater", "indoors", "outdoors"), "when"),
    "day": "during the",
}


def scene_word(text: str) -> str:
    """The spelling by which a scene is compared.

    >>> scene_word("during the Night time"), scene_word("Raining"), scene_word("deep water")
    ('night', 'rain', 'deep water')
    """
    words = fold(text).split()
    while words[1:] and words[0] in _BEFORE:
        del words[0]
    keys = keys_of(word := " ".join(words))
    usual = USUAL_SCENES.find(keys, 0)
    return usual[1] if usual and usual[0] == len(keys) else word


def scene_words(names: Iterable[str]) -> set[str]:
    """The words that some conditions of the scene hold. One named "night, fog" holds both."""
    return {scene_word(part) for name in names for part in (name, *name.split(","))}


@dataclass(frozen=True)
class InScene(Condition):
    opener: ClassVar[str] = "when"

    word: str
    preposition: str = field(default="", compare=False)

    @property
    def stands_alone(self) -> bool:
        return self._preposition != "when"

    @property
    def _preposition(self) -> str:
        return self.preposition or _PREPOSITIONS.get(self.word, "in")

    def __str__(self) -> str:
        word = self.word if is_plain_name(self.word) else f'"{self.word}"'
        return f"{self._preposition} {word}" if self.stands_alone else word
