"""What a campaign of an earlier format needs, to mean today what it meant then."""

from typing import Any

from dantian.engine.schema.plain import plain
from dantian.errors import Invalid
from dantian.games.flamepunk.sheets import Retry
from dantian.games.flamepunk.tricks import improvised


def upgrade(format: int, section: str, values: dict[str, Any]) -> dict[str, Any]:
    if section == "entities" and "retries" in values:
        # A task was kept as words, with the names of sheets in them.
        retries = [Retry.in_words(*each) for each in values["retries"].items()]
        return values | {"retries": plain(retries)}
    if section == "waiting":
        # No reflex was asked for then, and its answers are in the order of its questions.
        return values | {"rules": values["rules"] | {"any_reflex": False}}
    if section == "call" and values["action"] == "flamepunk.attack":
        words = values["args"].get("effect")
        if words and not _mere_words(words):
            return values | {"args": values["args"] | {"effect": f'"{words}"'}}
    return values


def _mere_words(text: str) -> bool:
    try:
        return improvised(text) == (text, [])
    except Invalid:
        return False
