"""What a campaign of an earlier format needs, to mean today what it meant then."""

import re
from typing import Any

from dantian.errors import Invalid
from dantian.games.flamepunk.tricks import improvised

_TASKS = (r"(move from) (.+) to (.+)", r"(read|control|spy through|.+ on) (.+)")


def upgrade(format: int, section: str, values: dict[str, Any]) -> dict[str, Any]:
    if section == "entities" and "retries" in values:
        return values | {"retries": [_retry(*each) for each in values["retries"].items()]}
    if section == "waiting":
        # No reflex was asked for then, and its answers are in the order of its questions.
        return values | {"rules": values["rules"] | {"any_reflex": False}}
    if section == "call" and values["action"] == "flamepunk.attack":
        words = values["args"].get("effect")
        if words and not _mere_words(words):
            return values | {"args": values["args"] | {"effect": f'"{words}"'}}
    return values


def _retry(words: str, defence: int) -> dict[str, Any]:
    """A task was kept as words, with the names of sheets in them."""
    found = next(filter(None, (re.fullmatch(task, words) for task in _TASKS)), None)
    task, *about = found.groups() if found else (words,)
    return {"task": task, "about": about, "defence": defence}


def _mere_words(text: str) -> bool:
    try:
        return improvised(text) == (text, [])
    except Invalid:
        return False
