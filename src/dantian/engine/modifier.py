"""A labelled extra, which every game spells LABEL=VALUE, and reads as "old map +2" too."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar, Self, TypeVar

from dantian.engine.schema.marks import Notation
from dantian.engine.schema.shapes import shape_of, trusting
from dantian.errors import Invalid
from dantian.names import tidy
from dantian.numbers import signed

Value = TypeVar("Value")

_SIGNED = re.compile(r"(?<!\w)[+−-]\d")
_UNSIGNED = re.compile(r"\d+|[+−–-] .*")
_JOINT = re.compile(r"^(?:from|for) ", re.IGNORECASE)


def labelled(text: str, such_as: str) -> tuple[str, str]:
    """Split LABEL=VALUE."""
    label, _, value = text.rpartition("=")
    if not tidy(label) or not value.strip():
        raise Invalid(f'Write "{text[:40]}" as LABEL=VALUE, such as {such_as}.')
    return tidy(label), value.strip()


def read_modifier(text: str, read: Callable[[str], Value], such_as: str) -> tuple[str, Value]:
    """A label, and the value that `read` finds after "=", or else at one end of the words."""
    if "=" in text:
        label, value = labelled(text, such_as)
        return label, read(value)
    words = text.split()
    cuts = range(len(words), 0, -1)
    first = _readings(((words[n:], words[:n]) for n in cuts), read)
    last = _readings(((words[:-n], words[-n:]) for n in cuts), read)
    match [found for found in (next(first, None), next(last, None)) if found]:
        case [(label, held)] if label and not _SIGNED.search(label):
            return label, held
    raise Invalid(f'Write "{text[:40]}" as one label and one value, such as {such_as}.')


def _readings(
    cuts: Iterator[tuple[list[str], list[str]]], read: Callable[[str], Value]
) -> Iterator[tuple[str, Value]]:
    """A figure needs its sign, or "Room 2" would be a bonus."""
    for label, value in cuts:
        if not _UNSIGNED.fullmatch(said := " ".join(value).strip("(),:")):
            with suppress(Invalid):
                yield _JOINT.sub("", tidy(" ".join(label)).strip("(),: ")), read(said)


@dataclass(frozen=True)
class Modifier(Notation):
    example: ClassVar[str] = "LABEL=N"
    sample: ClassVar[str] = "tailwind +2"
    label: str
    value: int

    @classmethod
    def parse(cls, text: str) -> Self:
        def figure(value: str) -> int:
            return int(shape_of(int).read(value, trusting))

        return cls(*read_modifier(text, figure, '"tailwind +2" or "smoke -1"'))

    def __str__(self) -> str:
        return f"{self.label}={signed(self.value)}"
