"""The text of a ballot as paragraphs and options, and back. Its commands are still only text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count

from dantian.commands.grammar import RESUMING
from dantian.engine import Game
from dantian.names import slip_for
from dantian.play.catalogue import COMMON
from dantian.store.ballot import BLANK

_TASK = r"\[(?!/?(?:[biusx]|colou?r|size|url|font)[\]=])\s*([^\[\]\s][^\[\]]{0,39})\]"
_OPTION = re.compile(
    rf"\s*([–—-]*)\s*(?:{_TASK})??\s*(?:\[\s*x?\s*\]|☐)\s*(?:{_TASK}(?=\s*\S))?\s*(.*)",
    re.IGNORECASE,
)
_TASK_ALONE = re.compile(rf"\s*{_TASK}:?\s*", re.IGNORECASE)
_TERM = r"once|free|blind|up to [1-9]\d?(?: times)?|[1-9]\d? picks?"
_TERMS = re.compile(rf"\s*\(((?:{_TERM})(?:, *(?:{_TERM}))*)\)\.?$", re.IGNORECASE)
_PROSE = ">"
"""Before a line, it makes that prose, whatever it looks like."""


@dataclass
class Item:
    """An option, or with no label a paragraph of the GM's."""

    label: str | None = None
    text: str = ""
    """The paragraph, or the option's description."""
    commands: list[str] = field(default_factory=list)
    """Their blanks are numbered as the label's are."""
    depth: int = 0
    task: str = ""
    picks: int | None = None
    repeats: int | None = None
    blind: bool = False
    line: int = 0
    lines: list[int] = field(default_factory=list)
    """Where it stands in the text, and where each command does."""


def items_of(text: str, game: Game) -> list[Item]:
    """Prose right under an option describes it. After an empty line, it is a paragraph."""
    items, task, apart, carried = list[Item](), "", False, False
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        last = items[-1] if items else None
        option = next((item for item in reversed(items) if item.label is not None), None)
        if carried and option:
            option.commands[-1] = f"{option.commands[-1][:-1]} {line.strip()}"
        elif not line.strip():
            if last and last.label is None:
                last.text += "\n"
        elif found := _OPTION.fullmatch(line.rstrip()):
            own = (found[2] or found[3] or "").strip()
            items.append(_option(found[4], len(found[1]), own or task, number))
        elif (found := _TASK_ALONE.fullmatch(line)) and not _is_command(line, game):
            task = found[1].strip()
        elif option and _is_command(line, game):
            option.commands.append(line.strip())
            option.lines.append(number)
        else:
            prose = line.strip().removeprefix(_PROSE).strip()
            if last is None or (last is option and apart and not line[0].isspace()):
                items.append(last := Item(line=number))
                task = task if option is None or option.task != task else ""
            last.text += f"{prose}\n"
        apart = not line.strip()
        carried = bool(option and option.commands and option.commands[-1].endswith("\\"))
    for item in items:
        item.text, item.commands = item.text.strip(), numbered(item.commands)
    return items


def _option(label: str, depth: int, task: str, line: int) -> Item:
    item = Item(depth=depth, task=task, line=line)
    while found := _TERMS.search(label):
        label = label[: found.start()]
        for term in re.split(", *", found[1].lower()):
            number = int("".join(filter(str.isdigit, term)) or 0)
            if term == "blind":
                item.blind = True
            elif term.startswith(("once", "up")):
                item.repeats = number or 1
            else:
                item.picks = number
    item.label = label
    return item


def _is_command(line: str, game: Game) -> bool:
    """A slip in a command must be refused, and not be posted as prose."""
    first, *rest = line.split()
    if first.startswith((_PROSE, "#")):
        return False
    if any(re.fullmatch(r"--[a-z][\w=-]*|[\w.]+[+-]?=\S+", word) for word in rest):
        return True
    if first.lower() == "dantian" or first == game.id:
        return True
    starts = {game.id, *(id.split(".")[0] for id in (*COMMON, *RESUMING, *game.actions))}
    verbs = {id.split(".")[1] for id in game.actions if "." in id}
    sentence = line.rstrip().endswith((".", "!", "?", "…", ":"))
    if first.islower():
        slip = first in verbs or slip_for(first, starts)
        return first == "note" or (not sentence and bool(first in starts or slip))
    if first.lower() == game.id:
        return bool(rest) and rest[0].lower() in verbs
    return first.lower() in starts and not sentence and bool(re.search(r'\dd\d|"', line))


def numbered(commands: Iterable[str]) -> list[str]:
    numbers = count(1)
    return [BLANK.sub(lambda blank: f"___{blank[1] or next(numbers)}", each) for each in commands]


def terms_text(picks: int | None, repeats: int | None) -> str:
    """What readers are told of an option's limits."""
    often = {None: "", 1: "once"}.get(repeats, f"up to {repeats} times")
    cost = {None: "", 0: "free", 1: ""}.get(picks, f"{picks} picks")
    return ", ".join(filter(None, (often, cost)))


def text_of(items: Iterable[Item]) -> str:
    return "".join(f"{line}\n" for item in items for line in _lines(item)).strip("\n") + "\n"


def _lines(item: Item) -> Iterator[str]:
    prose = [f"{_PROSE} {line}" if line.strip() else "" for line in item.text.splitlines()]
    if item.label is None:
        yield from ["", *prose, ""]
        return
    one = "1 pick" if item.picks == 1 else ""
    terms = [terms_text(item.picks, item.repeats), one, "blind" if item.blind else ""]
    task = f"[{item.task}]" if item.task else ""
    label = " ".join([item.label, *(f"({term})" for term in terms if term)])
    yield f"{'-' * item.depth}[ ]{task} {label}"
    yield from (f"    {line}" for line in (*prose, *item.commands) if line)
