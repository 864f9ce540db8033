"""A rule from the way that it is printed and saved. People's own wording is read elsewhere.

This is strict, so that a saved campaign keeps its meaning however the reader grows.
"""

import re
from typing import Any

from dantian.engine.effects.rule import Rule, for_each_game
from dantian.engine.effects.units import IGNORE, ROLL, Periods, Unit
from dantian.numbers import parse_number

_NUMBER = r"(?P<amount>[+-]?\d{1,9}(?:\.\d{1,20}|/[1-9]\d{0,19})?)"
_WHEN = "when|while|at|in|near|during|if|unless"
_NAMES = rf'(?:"[^"]*"|(?! (?:{_WHEN}|on|against) |, except on )[^"])+'
_SCOPE = re.compile(
    rf"(?: from (?P<ignores>{_NAMES}))?(?: on (?P<on>{_NAMES}))?"
    rf"(?:, except on (?P<except_on>{_NAMES}))?(?: against (?P<against>{_NAMES}))?"
    rf"(?: (?P<when>(?:{_WHEN}) .+))?"
)
_LIMITS = re.compile(
    r"(?: (?P<often>once|twice|\d{1,4}(?= times))(?: times)? per (?P<per>\w+))?"
    r"(?: (?:for|on the next) (?:this |(?P<times>\d{1,4}) )?(?P<period>\w+?)s?)?$"
)


def without_limits(kind: type[Rule], text: str) -> tuple[str, dict[str, Periods]]:
    """The text before its uses and its duration, and those as fields."""
    found = _LIMITS.search(text)
    assert found
    limits = {}
    if found["per"] in kind.periods:
        often = {"once": 1, "twice": 2}.get(found["often"]) or int(found["often"])
        limits["uses"] = Periods(often, found["per"])
    if found["period"] in (*kind.periods, ROLL):
        limits["lasts"] = Periods(int(found["times"] or 1), found["period"])
    rest = text[: found.start()]
    if limits and f"{rest} {Rule('', **limits).limits}" == text:  # type: ignore[arg-type]
        return rest, limits
    return text, {}


def fields_spelled(kind: type[Rule], text: str) -> dict[str, Any] | None:
    """The fields of the rule that this looks like, if any. Printing it tells if it is that."""
    text, limits = without_limits(kind, text)
    for unit, pattern in _worths(kind):
        if (worth := pattern.match(text)) and (scope := _SCOPE.fullmatch(text, worth.end())):
            amount = parse_number(worth.groupdict().get("amount", "0"))
            return {
                "unit": unit.key,
                "amount": int(amount) if amount.denominator == 1 else amount,
                **{part: _names(scope[part]) for part in ("on", "except_on", "ignores")},
                "against": ", ".join(_names(scope["against"])),
                "when": scope["when"] or "",
                **limits,
            }
    return None


@for_each_game
def _worths(kind: type[Rule]) -> list[tuple[Unit, re.Pattern[str]]]:
    spelled = [(u, s) for u in (*kind.units, IGNORE) for s in (u.spellings[0], u.one) if s]
    spelled += [(unit, "+N") for unit in kind.units[:1]]
    return [(unit, re.compile(re.sub(r"(\\\+)?N", lambda _: _NUMBER, re.escape(text))))
            for unit, text in spelled]  # fmt: skip


def _names(text: str | None) -> tuple[str, ...]:
    names = re.findall(r'"([^"]*)"|([^," ][^,"]*)', text or "")
    return tuple(quoted or bare for quoted, bare in names)
