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


def only(to: Audience) -> list[str]:
    """How the GM's view marks what not everyone hears: one mark, or none."""
    more = f" and {len(to) - 3} more" if len(to) > 3 else ""
    return [] if to == EVERYONE else [f"{', '.join(to[:3]) or 'GM'}{more} only"]


class Viewer(Struct, frozen=True):
    """Someone other than the GM: one character, or all the players reading one post."""

    names: tuple[str, ...]
    formerly: dict[str, tuple[str, ...]] = {}
    """The earlier names of those who were renamed, which older reports still hold."""

    def hears(self, to: Audience) -> bool:
        return to == EVERYONE or (
            bool(self.names)
            and all(
                name in to or any(old in to for old in self.formerly.get(name, ()))
                for name in self.names
            )
        )

    def __str__(self) -> str:
        return self.names[0] if len(self.names) == 1 else "the party"
