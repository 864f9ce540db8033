"""A labelled extra, which every game spells LABEL=VALUE."""

from dataclasses import dataclass
from typing import ClassVar, Self

from dantian.engine.schema.marks import Notation
from dantian.engine.schema.shapes import shape_of, trusting
from dantian.errors import Invalid
from dantian.names import tidy
from dantian.numbers import signed


def labelled(text: str, such_as: str) -> tuple[str, str]:
    """Split LABEL=VALUE, for a game whose values are more than whole numbers."""
    label, _, value = text.rpartition("=")
    if not tidy(label) or not value.strip():
        raise Invalid(f'Write "{text[:40]}" as LABEL=VALUE, such as {such_as}.')
    return tidy(label), value.strip()


@dataclass(frozen=True)
class Modifier(Notation):
    example: ClassVar[str] = "LABEL=N"
    label: str
    value: int

    @classmethod
    def parse(cls, text: str) -> Self:
        label, value = labelled(text, "tailwind=2 or smoke=-1")
        return cls(label, shape_of(int).read(value, trusting))

    def __str__(self) -> str:
        return f"{self.label}={signed(self.value)}"
