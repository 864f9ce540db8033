"""Who may learn a thing. The GM always may."""

from typing import Final

from msgspec import Struct

Audience = tuple[str, ...]
"""The names of the characters who may know."""

EVERYONE: Final[Audience] = ("*",)
GM: Final[Audience] = ()


def both(first: Audience, second: Audience) -> Audience:
    """Those who are in both audiences."""
    if first == EVERYONE:
        return second
    if second == EVERYONE:
        return first
    return tuple(filter(set(second).__contains__, first))


class Viewer(Struct, frozen=True):
    """Someone other than the GM: one character, or all the players reading one post."""

    names: tuple[str, ...]

    def hears(self, to: Audience) -> bool:
        return to == EVERYONE or (bool(self.names) and all(name in to for name in self.names))

    def __str__(self) -> str:
        return self.names[0] if len(self.names) == 1 else "the party"
