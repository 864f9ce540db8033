"""A form's move as the line of a script that would play it."""

import re
from collections.abc import Callable
from typing import Any

from dantian.commands.grammar import spelling
from dantian.engine import Action
from dantian.errors import Field
from dantian.names import ID
from dantian.seat import Play
from dantian.web.forms.controls import listed_value

_BARE = re.compile(r"\w[\w.=+/-]*")


def written(play: Play, action: Action[..., Any], label: Callable[[str], str | None]) -> str:
    def word(value: Any) -> str:
        if isinstance(value, dict):
            value = ",".join(f"{key}={held}" for key, held in value.items())
        text = " ".join(((ID.fullmatch(str(value)) and label(value)) or str(value)).split())
        return text if _BARE.fullmatch(text) else '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'

    words = play.action.split(".")
    for name, parameter in action.parameters.items():
        flag = spelling(Field(name))
        for value in listed_value(play.args.get(name)):
            if parameter.positional:
                words.append(word(value))
            elif isinstance(value, bool):
                words.append(flag if value else f"--no-{parameter.word}")
            else:
                words += flag, word(value)
    for option, values in (("choose", play.choose), ("rule", play.rules)):
        words += (f"{spelling(Field(option))} {word(value)}" for value in values)
    return " ".join(words)
