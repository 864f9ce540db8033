"""Opening a campaign that the first release saved."""

import re
from typing import Any

from dantian.engine.effects.units import WORDS
from dantian.games.unending.effects import Effect
from dantian.games.unending.rules import Rules
from dantian.games.unending.terms import GROUP_OF
from dantian.names import slip_for, tidy

_UNITS = "|".join(("dice|die|d|talent|success(?:es)?|capacity|storage|hardness", *GROUP_OF))
_FORMAT_1 = re.compile(
    rf"([+-]?\d+ ?(?:{_UNITS})?|[x×*] ?[\d./]+|no ones)(?: (?:on|for) (.+))?", re.IGNORECASE
)
_HOLD_EFFECTS = ("effects", "effect", "passive", "integration", "purpose")


def upgrade(format: int, section: str, values: dict[str, Any]) -> dict[str, Any]:
    if section == "call" and not values["action"].startswith("unending."):
        return values
    values = dict(_respelled(values))
    if section == "techniques" and slip_for(values.get("type", ""), Rules().known_types):
        # It was a neutral type then, and would be refused as a slip now.
        values["neutral"] = True
    return values


def _respelled(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _respelled(held, name) for name, held in value.items()}
    if isinstance(value, list):
        return [_respelled(each, key) for each in value]
    return _effect(value) if isinstance(value, str) and key in _HOLD_EFFECTS else value


def _words(text: str) -> str:
    """In quotes, if it could now be taken for more than words."""
    harmless = Effect.parse(text) == Effect(WORDS, words=text)
    return text if harmless else str(Effect.in_words(text))


def _effect(text: str) -> str:
    """Words stay words, and what followed "on" stays the name of one roll."""
    if not (parts := _FORMAT_1.fullmatch(tidy(text).replace("−", "-"))):
        return _words(text)
    if not (read := Effect.read(f"+{parts[1]}" if parts[1][0].isdecimal() else parts[1])):
        return _words(text)
    worth = read[0]
    return str(Effect(worth.unit, worth.amount, (parts[2].replace('"', ""),) if parts[2] else ()))
