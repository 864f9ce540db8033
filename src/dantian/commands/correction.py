"""Reads an amendment's words as changes to an earlier action."""

from collections.abc import Sequence
from typing import Any

from dantian.commands.grammar import action_command, arguments_in, options_in
from dantian.commands.script import parse
from dantian.engine import Action
from dantian.errors import Invalid


def read_amendment(
    action: Action[..., Any], words: Sequence[str]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Split an amendment's words into the action's own arguments and the shared options."""
    try:
        given = parse(action_command(action, lenient=True), words)
    except Invalid as error:
        raise Invalid(f'You are amending "{action.name}". {error}') from None
    return arguments_in(given), options_in(given)
